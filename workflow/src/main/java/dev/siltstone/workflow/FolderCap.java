package dev.siltstone.workflow;

import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.Versioned;
import dev.siltstone.store.WriteCondition;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** A run's cap on folders that need work. Its subruns share it through one file, which they change by compare-and-swap. */
final class FolderCap {
    /** @param byRun how many folders each subrun has taken, so that a repeated claim counts once */
    record Claims(Map<String, Long> byRun) {
        long total() {
            return byRun.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    private final ObjectStore store;
    private final WorkflowRun run;
    private final long cap;
    private final boolean shared;

    FolderCap(ObjectStore store, WorkflowRun run, RunScope scope) {
        this.store = store;
        this.run = run;
        this.cap = scope.maxFolders();
        this.shared = scope.split() != null;
    }

    /** The most that this run could have taken in all, as things stand. */
    long most() {
        return shared ? leftBy(claimsIn(store.read(run.claims(), Claims.class))) : cap;
    }

    /** Asks to have taken so many in all, and gives how many it may. */
    long claim(long wanted) {
        while (shared) {
            Optional<Versioned<Claims>> file = store.read(run.claims(), Claims.class);
            Claims seen = claimsIn(file);
            long granted = Math.min(wanted, leftBy(seen));
            Map<String, Long> claims = new TreeMap<>(seen.byRun());
            Long before = claims.put(run.id(), granted);
            WriteCondition unchanged = file.<WriteCondition>map(found -> new WriteCondition.Matches(found.etag()))
                    .orElse(WriteCondition.ABSENT);
            if (granted == Objects.requireNonNullElse(before, 0L)
                    || store.write(run.claims(), new Claims(claims), unchanged).isPresent()) {
                return granted;
            }
        }
        return Math.min(wanted, cap);
    }

    private long leftBy(Claims claims) {
        return cap - claims.total() + claims.byRun().getOrDefault(run.id(), 0L);
    }

    private static Claims claimsIn(Optional<Versioned<Claims>> file) {
        return file.map(Versioned::value).orElseGet(() -> new Claims(Map.of()));
    }
}
