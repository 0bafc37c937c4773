package dev.siltstone;

import org.jspecify.annotations.Nullable;

/**
 * A failure that a user can act on. Its message says what failed, why, and what to do. It never holds a row's value.
 */
public class SiltstoneException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SiltstoneException(String what, String why, String remedy) {
        this(what, why, remedy, null);
    }

    public SiltstoneException(String what, String why, String remedy, @Nullable Throwable cause) {
        // Lambda logs a failure's causes too.
        super(
                MessageKeys.mask(what + ": " + why + ". " + remedy + "."),
                cause == null || MessageKeys.appearIn(cause) ? null : cause);
    }
}
