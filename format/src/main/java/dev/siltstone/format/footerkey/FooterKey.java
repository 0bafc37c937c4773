package dev.siltstone.format.footerkey;

import dev.siltstone.format.schema.Schema;
import org.jspecify.annotations.Nullable;

/** What one footer key says of a file, or of neighbouring files together. */
sealed interface FooterKey
        permits SchemaFooterKey, FieldsFooterKey, FooterKey.Informational, FooterKey.Unknown, FooterKey.Unparsed {
    /** The footer key for these rows followed by the next file's rows. Null if the two mean different things. */
    @Nullable
    FooterKey mergeWith(FooterKey next);

    /** Whether a reader gets the same result without this footer key. */
    default boolean isRedundant() {
        return false;
    }

    /** The first file's text. */
    String text();

    /** A footer key that says who wrote the file, or one that {@link CalendarMetadata} compares. */
    record Informational(String text) implements FooterKey {
        @Override
        public FooterKey mergeWith(FooterKey next) {
            return this;
        }

        @Override
        public boolean isRedundant() {
            return true;
        }
    }

    /** A footer key that Siltstone does not know, so it must be the same in all files. */
    record Unknown(String text) implements FooterKey {
        @Override
        public @Nullable FooterKey mergeWith(FooterKey next) {
            return equals(next) ? this : null;
        }
    }

    /**
     * A footer key that describes columns, but cannot be parsed or does not match the file. It is valid only for that
     * schema.
     */
    record Unparsed(String text, Schema schema) implements FooterKey {
        @Override
        public @Nullable FooterKey mergeWith(FooterKey next) {
            return next instanceof Unparsed other
                            && text.equals(other.text)
                            && schema.elements().equals(other.schema.elements())
                    ? this
                    : null;
        }
    }
}
