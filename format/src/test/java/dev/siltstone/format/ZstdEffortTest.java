package dev.siltstone.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ZstdEffortTest {
    private final byte[] sample = new byte[64 << 10];

    @Test
    void noiseGetsTheLeastEffort() {
        new Random(1).nextBytes(sample);

        assertThat(ZstdEffort.choose(sample, 0, sample.length, ZstdEffort.STRONG))
                .isEqualTo(ZstdEffort.MINIMAL);
    }

    @Test
    void repeatsThatLieFarApartGetMoreEffort() {
        Random random = new Random(1);
        byte[] words = new byte[500 * 16];
        random.nextBytes(words);
        for (int offset = 0; offset < sample.length; offset += 16) {
            System.arraycopy(words, 16 * random.nextInt(500), sample, offset, 16);
        }

        assertThat(ZstdEffort.choose(sample, 0, sample.length, ZstdEffort.FAST)).isEqualTo(ZstdEffort.FAST);
    }
}
