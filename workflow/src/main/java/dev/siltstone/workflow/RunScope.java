package dev.siltstone.workflow;

import static java.util.Objects.requireNonNull;

import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Settings;
import dev.siltstone.lake.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run covers. It is fixed at the start, so neither midnight nor a deployment changes a run that is under way.
 *
 * @param now the time that decides which days are due
 * @param settings as JSON, with the run's state location
 * @param tables with each landing among them, under its name and at its from
 * @param split absent unless the run has subruns
 */
record RunScope(
        RunInput input,
        Instant now,
        String settings,
        List<Table> tables,
        @Nullable RunSplit split) {
    /** The part of it that a subrun covers, or all of it for the run itself. */
    RunScope of(WorkflowRun run) {
        return run.isSubrun()
                ? new RunScope(input, now, settings, requireNonNull(split).tablesOf(run.subrunIndex(), tables), split)
                : this;
    }

    LakeConfig config() {
        return Settings.fromJson(settings).resolve();
    }

    long maxFolders() {
        return input.maxFolders(config());
    }
}
