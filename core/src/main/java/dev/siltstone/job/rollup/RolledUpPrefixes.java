package dev.siltstone.job.rollup;

import dev.siltstone.format.SourceFile;
import dev.siltstone.journal.Batch;
import dev.siltstone.journal.BatchIntent;
import dev.siltstone.journal.BatchPhase;
import dev.siltstone.journal.InputFile;
import dev.siltstone.journal.JournalReader;
import dev.siltstone.store.Location;
import dev.siltstone.store.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A file that grew between a swap's last check and its delete is still in the landing, and starts with lines that are in
 * the target already. This finds those lines.
 */
final class RolledUpPrefixes {
    /** The inputs that the last roll-up to take them in could not delete, or that half a restore put back. */
    private final Map<String, InputFile> survivors = new HashMap<>();

    RolledUpPrefixes(JournalReader journals, Location landingFolder, RollupTarget target) {
        Set<String> undone = new HashSet<>();
        Set<String> halfUndone = new HashSet<>();
        Set<String> seen = new HashSet<>();
        List<Location> newestFirst = target.journalFolders().stream()
                .flatMap(folder -> journals.of(folder).stream())
                .sorted(Comparator.comparing(JournalReader::batchOf).reversed())
                .toList();
        for (Location journal : newestFirst) {
            Batch earlier = journals.requireCached(journal);
            BatchIntent intent = earlier.intent();
            if (earlier.phase() == BatchPhase.DONE && intent.restores() != null) {
                undone.add(intent.restores());
            } else if (intent.restores() != null && earlier.journal().reachedFolder()) {
                // An abandoned restore cannot take back a file that a writer has added to since.
                halfUndone.add(intent.restores());
            } else if (earlier.phase() == BatchPhase.DONE
                    && intent.source().equals(landingFolder)
                    && !undone.contains(earlier.id())) {
                Set<String> stayed = Set.copyOf(earlier.contents().overwritten());
                for (InputFile input : earlier.contents().inputs()) {
                    if (seen.add(input.name())
                            && (stayed.contains(input.name()) || halfUndone.contains(earlier.id()))) {
                        survivors.put(input.name(), input);
                    }
                }
            }
        }
    }

    /** By source, how many bytes at its start were rolled up before. */
    Map<String, Long> lengthsIn(List<SourceFile> sources) throws IOException {
        Map<String, Long> lengths = new HashMap<>();
        for (SourceFile source : sources) {
            InputFile before = survivors.get(source.name());
            if (before != null && before.size() <= source.length() && startsWith(source, before)) {
                lengths.put(source.name(), before.size());
            }
        }
        return lengths;
    }

    private static boolean startsWith(SourceFile source, InputFile before) throws IOException {
        try (InputStream all = Files.newInputStream(source.file())) {
            all.skipNBytes(source.offset());
            return Sha256.ofStart(all, before.size()).equals(before.sha256());
        }
    }
}
