//! Prints findings as JSON Lines.

use std::io::{self, Write};

use puzzlemill_core::grid::Spot;
use serde_json::{Value, json};

use super::diagnosis::{Repair, one_based};
use super::{LocatedFinding, Printer};

/// Prints each finding as one line of JSON.
pub(super) struct JsonPrinter;

impl Printer for JsonPrinter {
    fn print_finding(&mut self, found: &LocatedFinding, out: &mut dyn Write) -> io::Result<()> {
        let LocatedFinding {
            file,
            entry,
            severity,
            finding,
            ..
        } = found;
        let mut object = json!({
            "file": file,
            "level": entry.map(|entry| entry.number),
            "line": entry.map(|entry| entry.line).or(finding.line),
            "severity": severity.name(),
            "code": finding.code.name(),
            "message": finding.message,
            "title": entry.map(|entry| &entry.title).filter(|title| !title.is_empty()),
        });
        if let Some(diagnosis) = &finding.diagnosis {
            let repair = |repair: &Repair| json!({"remove_wall": one_based(repair.wall)});
            add_cells(&mut object, &diagnosis.cells, diagnosis.cells_are_cut_short);
            object["repairs"] = diagnosis.repairs.iter().map(repair).collect();
            object["repairs_cut_short"] = diagnosis.repairs_are_cut_short.into();
        }
        if let Some(idle) = &finding.idle {
            add_cells(&mut object, &idle.spots, idle.is_cut_short);
        }
        writeln!(out, "{object}")
    }
}

fn add_cells(object: &mut Value, spots: &[Spot], are_cut_short: bool) {
    object["cells"] = spots.iter().map(|&spot| json!(one_based(spot))).collect();
    object["cells_cut_short"] = are_cut_short.into();
}
