// What each Op of engine/nn/program/expression.hpp does.

vec4 op_abs(vec4 x) { return abs(x); }
vec4 op_floor(vec4 x) { return floor(x); }
vec4 op_trunc(vec4 x) { return trunc(x); }
vec4 op_round(vec4 x) { return roundEven(x); }
vec4 op_sqrt(vec4 x) { return sqrt(x); }
vec4 op_exp(vec4 x) { return exp(x); }
vec4 op_sigmoid(vec4 x) { return 1.0 / (1.0 + exp(-x)); }
// By its bits: a driver may compile isnan() away.
vec4 op_is_nan(vec4 x) { return vec4(greaterThan(floatBitsToUint(x) & 0x7fffffffu, uvec4(0x7f800000u))); }
vec4 op_add(vec4 a, vec4 b) { return a + b; }
vec4 op_subtract(vec4 a, vec4 b) { return a - b; }
vec4 op_multiply(vec4 a, vec4 b) { return a * b; }
// These two keep a NaN in `a`, so that a clip does not hide one, unless the driver makes them single instructions.
vec4 op_min(vec4 a, vec4 b) { return mix(a, b, lessThan(b, a)); }
vec4 op_max(vec4 a, vec4 b) { return mix(a, b, greaterThan(b, a)); }
vec4 op_leak(vec4 x, vec4 slope) { return mix(x, x * slope, lessThan(x, vec4(0))); }
vec4 op_equal(vec4 a, vec4 b) { return vec4(equal(a, b)); }
vec4 op_less(vec4 a, vec4 b) { return vec4(lessThan(a, b)); }
vec4 op_at_most(vec4 a, vec4 b) { return vec4(lessThanEqual(a, b)); }
vec4 op_select(vec4 condition, vec4 a, vec4 b) { return mix(b, a, notEqual(condition, vec4(0))); }

// Vulkan's division may be off in the last bits, so that 6 / 3 rounds down to 1. One correction makes it exact.
vec4 op_divide(vec4 a, vec4 b) {
    vec4 guess = a / b;
    precise vec4 corrected = guess + fma(-guess, b, a) / b;
    return mix(guess, corrected, lessThan(abs(corrected), vec4(3.4e38)));
}

// Near 1, Vulkan bounds only the absolute error of a logarithm.
vec4 op_log(vec4 x) {
    vec4 d = x - 1.0;
    vec4 of_positive = mix(log(x), d * (1.0 + d * (-0.5 + d * (1.0 / 3.0))), lessThan(abs(d), vec4(0.01)));
    // Vulkan leaves the rest undefined.
    vec4 of_rest = uintBitsToFloat(mix(uvec4(0x7fc00000u), uvec4(0xff800000u), equal(x, vec4(0.0))));
    return mix(of_positive, of_rest, lessThanEqual(x, vec4(0.0)));
}

// And it bounds that of a sine only within one turn.
vec4 within_a_turn(vec4 x) { return x - roundEven(x * 0.15915494) * 6.2831853; }
vec4 op_sin(vec4 x) { return sin(within_a_turn(x)); }
vec4 op_cos(vec4 x) { return cos(within_a_turn(x)); }

// GLSL's own is undefined for a negative base, and for zero to the power of zero.
vec4 op_power(vec4 a, vec4 b) {
    vec4 magnitude = pow(abs(a), b);
    vec4 of_negative = mix(vec4(uintBitsToFloat(0x7fc00000u)), magnitude * (1.0 - 4.0 * fract(b * 0.5)), equal(b, floor(b)));
    return mix(mix(magnitude, of_negative, lessThan(a, vec4(0))), vec4(1), equal(b, vec4(0)));
}

// Abramowitz and Stegun's 7.1.26, and a series near zero, where that has too few correct digits.
vec4 op_erf(vec4 x) {
    vec4 t = 1.0 / (1.0 + 0.3275911 * abs(x));
    vec4 sum = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    vec4 near = 1.12837917 * x * (1.0 + x * x * (-1.0 / 3.0 + x * x * 0.1));
    return mix(sign(x) * (1.0 - sum * exp(-x * x)), near, lessThan(abs(x), vec4(0.1)));
}

// Some drivers' own gives NaN for large arguments.
vec4 op_tanh(vec4 x) {
    vec4 near = x * (1.0 + x * x * (-1.0 / 3.0 + x * x * (2.0 / 15.0)));
    return mix(1.0 - 2.0 / (exp(2.0 * x) + 1.0), near, lessThan(abs(x), vec4(0.1)));
}
