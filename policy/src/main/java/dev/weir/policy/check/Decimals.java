package dev.weir.policy.check;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * The numbers of expressions. Each value has one form, a {@code Long} if it is whole and fits and otherwise a {@code
 * BigDecimal} without trailing zeros, so that {@code equals} compares by value even inside lists and maps.
 */
final class Decimals {
    private static final int MOST_DIGITS = 4000;
    private static final int LONG_DIGITS = 19;
    private static final MathContext QUOTIENT = new MathContext(100);

    private Decimals() {}

    static Number canonical(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        if (stripped.scale() <= 0 && (long) stripped.precision() - stripped.scale() <= LONG_DIGITS) {
            BigInteger whole = stripped.toBigInteger();
            if (whole.bitLength() < Long.SIZE) {
                return whole.longValue();
            }
        }
        return stripped;
    }

    static Number parse(String text) {
        if (text.length() > MOST_DIGITS) {
            throw new ArithmeticException("the number has too many digits");
        }
        try {
            return canonical(new BigDecimal(text.strip()));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("\"" + Errors.shorten(text, 40) + "\" is not a number");
        }
    }

    static BigDecimal exact(Object value) {
        if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        }
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        if (value instanceof Number other) {
            return new BigDecimal(other.toString());
        }
        throw new IllegalArgumentException(Errors.shorten(String.valueOf(value), 40) + " is not a number");
    }

    /** As {@link #exact}, for arithmetic, where 1e999999999 + 1 would take a billion digits. */
    static BigDecimal operand(Object value) {
        BigDecimal number = exact(value);
        if (number.precision() + Math.abs((long) number.scale()) > MOST_DIGITS) {
            throw new ArithmeticException("a number is out of range");
        }
        return number;
    }

    static int compare(Object left, Object right) {
        return exact(left).compareTo(exact(right));
    }

    static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, QUOTIENT);
    }

    static BigDecimal squareRoot(BigDecimal number) {
        return number.sqrt(MathContext.DECIMAL128);
    }

    static Number truncate(BigDecimal number) {
        return canonical(operand(number).setScale(0, RoundingMode.DOWN));
    }

    static Number sum(List<?> numbers) {
        return canonical(numbers.stream().map(Decimals::operand).reduce(BigDecimal.ZERO, BigDecimal::add));
    }
}
