package dev.siltstone.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import org.apache.commons.codec.digest.DigestUtils;

/** What a put writes. It can be read more than once, so that a put can be retried. */
public sealed interface ObjectBody {
    long size();

    String sha256();

    /** If it holds rows, a local file of it is private, unless its folder is set up to share. */
    record Text(String text, boolean holdsRows) implements ObjectBody {
        public Text(String text) {
            this(text, false);
        }

        @Override
        public long size() {
            return text.getBytes(UTF_8).length;
        }

        @Override
        public String sha256() {
            return DigestUtils.sha256Hex(text);
        }
    }

    /** A local file of at most 5 GB. The store leaves it as it is. */
    record File(Path path) implements ObjectBody {
        @Override
        public long size() {
            return path.toFile().length();
        }

        @Override
        public String sha256() {
            return Sha256.of(path);
        }
    }
}
