package dev.siltstone;

import java.util.regex.Pattern;

/** The name of a file that ingest wrote starts with a message key, which is a row's value and must reach no log. */
public final class MessageKeys {
    private static final Pattern IN_FILE_NAME =
            Pattern.compile("(?<![\\w.-])[\\w.-]+(?=-\\d{8}T\\d{9}-[0-9a-f]{12}\\.jsonl)");

    private MessageKeys() {}

    /** Puts {@code *} for the key in each such name. The rest is unique, so the result finds the file as a glob. */
    public static String mask(String text) {
        return text.contains(".jsonl") ? IN_FILE_NAME.matcher(text).replaceAll("*") : text;
    }

    /** Whether the failure or one of its causes names such a file. */
    static boolean appearIn(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        Throwable cause = failure.getCause();
        return !mask(message).equals(message) || (cause != null && appearIn(cause));
    }
}
