//! A logarithm that gives the same bits on every machine.

use std::f64::consts::LOG2_E;

/// Returns the base-2 logarithm of `value`, which must be positive, finite and not subnormal.
///
/// The system's logarithm may differ between machines in its last bit, which could change a rounded
/// score. This one uses only the four operations that IEEE 754 defines exactly.
pub(crate) fn log2(value: f64) -> f64 {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const TERMS: u32 = 8;
    let exponent = (value.to_bits() >> FRACTION_BITS) as i32 - (f64::MAX_EXP - 1);
    let fraction = value.to_bits() & ((1 << FRACTION_BITS) - 1);
    let mantissa = f64::from_bits(1f64.to_bits() | fraction);

    // With z = (m - 1) / (m + 1), the natural logarithm of m is 2 (z + z³/3 + z⁵/5 + ...).
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let add_term = |sum: f64, term: u32| sum * z * z + 1.0 / f64::from(2 * term + 1);
    let series = z * (0..TERMS).rev().fold(0.0, add_term);
    f64::from(exponent) + 2.0 * LOG2_E * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_system_and_is_exact_at_powers_of_two() {
        for step in -2000..2000 {
            let value = 1.3f64.powi(step);
            assert!((log2(value) - value.log2()).abs() < 1e-8, "{value}");
        }
        assert_eq!([0.25, 1.0, 1024.0].map(log2), [-2.0, 0.0, 10.0]);
    }
}
