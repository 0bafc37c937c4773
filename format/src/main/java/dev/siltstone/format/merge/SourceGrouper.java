package dev.siltstone.format.merge;

import static java.util.Objects.requireNonNull;

import dev.siltstone.Fanout;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.RejectedFileException;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.footerkey.FooterKeys;
import dev.siltstone.format.read.Footer;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.schema.DmsChangeColumns;
import dev.siltstone.format.schema.LineageColumns;
import dev.siltstone.format.schema.Schema;
import dev.siltstone.format.ties.TieFinder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the sources' footers, and divides the sources into groups that can share an output. It returns one group at a
 * time, since the schemas of all groups may not fit in memory.
 */
final class SourceGrouper {
    /** Footers are read ahead in parallel. A parsed footer can be far larger than its file, so only a few are. */
    private static final int BYTES_AHEAD = 4 << 20;

    private static final int FILES_AHEAD = 32;

    private record Opened(SourceFile source, Supplier<Footer> footer) {}

    private final Deque<SourceFile> waiting;
    private final Deque<Opened> opened = new ArrayDeque<>();
    private final Fanout fanout;
    private final Map<String, MergeResult.Rejected> known;
    private final FooterReader footers;
    private final WriteOptions options;
    private final List<MergeResult.Rejected> rejected = new ArrayList<>();
    private final Map<String, String> journals = new LinkedHashMap<>();
    private final Map<SourceFile, TieFinder.Input> tieInputs = new HashMap<>();
    private @Nullable SourceGroup open;

    /**
     * The name of the open group's timestamp column. Ties are looked for in one column, so another name ends the group.
     */
    private @Nullable String timestamp;

    private @Nullable Schema lastSchema;
    private @Nullable DmsChangeColumns lastColumns;

    /**
     * The last schema to be given the columns of {@link LineageColumns}, and the result. Neighbours mostly share one.
     */
    private Map.@Nullable Entry<Schema, Schema> extended;

    /** The known rejections, by source name, are for damage that a footer does not show. */
    SourceGrouper(
            List<SourceFile> sources,
            Map<String, MergeResult.Rejected> known,
            FooterReader footers,
            WriteOptions options,
            Fanout fanout) {
        waiting = new ArrayDeque<>(sources);
        this.fanout = fanout;
        this.known = known;
        this.footers = footers;
        this.options = options;
    }

    /** Null when there is none left. */
    @Nullable
    SourceGroup nextGroup() {
        while (!opened.isEmpty() || readAhead()) {
            SourceGroup ended = take(opened.remove());
            if (ended != null) {
                return ended;
            }
        }
        return endGroup();
    }

    List<TieFinder.Input> tieInputsOf(SourceGroup group) {
        return group.sources().stream()
                .map(source -> requireNonNull(tieInputs.get(source)))
                .toList();
    }

    MergeResult result(List<MergeResult.Merged> outputs, List<String> tied) {
        return new MergeResult(outputs, rejected, journals, tied);
    }

    /** False if no source is left. */
    private boolean readAhead() {
        List<SourceFile> window = new ArrayList<>();
        for (long bytes = 0; bytes < BYTES_AHEAD && window.size() < FILES_AHEAD && !waiting.isEmpty(); ) {
            bytes += waiting.element().length();
            window.add(waiting.remove());
        }
        return opened.addAll(fanout.map(window, this::open));
    }

    private Opened open(SourceFile source) {
        try {
            Footer footer = footers.read(source);
            return new Opened(source, () -> footer);
        } catch (RejectedFileException rejection) {
            return new Opened(source, () -> {
                throw rejection;
            });
        }
    }

    /** Returns the group that ends before this source, if any. */
    private @Nullable SourceGroup take(Opened next) {
        SourceFile source = next.source();
        try {
            Footer footer = next.footer().get();
            String journal = footer.keyValues().get(FooterKeys.JOURNAL);
            if (journal != null) {
                journals.put(source.name(), journal);
            }
            MergeResult.Rejected rejection = known.get(source.name());
            return rejection == null ? accept(source, asMerged(source, footer)) : reject(rejection);
        } catch (RejectedFileException rejection) {
            return reject(rejection.rejected());
        }
    }

    /**
     * If the output is to have the {@link LineageColumns}, every source gets them, so that new and merged files can share a group.
     */
    private Footer asMerged(SourceFile source, Footer footer) {
        if (!options.addsOrderColumns()) {
            return footer;
        }
        return RejectedFileException.whileReading(source.name(), "its footer", () -> {
            footer.footerKeys().requireExtensible(options.clustering() != null);
            LineageColumns.requireNoNameClash(footer.schema(), footer.hasOrderColumns());
            if (extended == null
                    || !extended.getKey().elements().equals(footer.schema().elements())) {
                extended = Map.entry(footer.schema(), LineageColumns.appendTo(footer.schema()));
            }
            return footer.withSchema(extended.getValue());
        });
    }

    private @Nullable SourceGroup accept(SourceFile source, Footer footer) {
        DmsChangeColumns columns = options.splitsTies() && footer.rows() > 0 ? changeColumns(footer.schema()) : null;
        tieInputs.put(source, new TieFinder.Input(source, footer.rows(), columns));
        boolean renamed = columns != null && timestamp != null && !timestamp.equals(columns.timestamp());
        SourceGroup ended = null;
        if (open == null || renamed || !open.tryAdd(source, footer, options.readByIndex())) {
            ended = open;
            open = new SourceGroup(source, footer);
            timestamp = null;
        }
        timestamp = columns == null ? timestamp : columns.timestamp();

        return ended;
    }

    private @Nullable DmsChangeColumns changeColumns(Schema schema) {
        if (lastSchema == null || !lastSchema.elements().equals(schema.elements())) {
            lastSchema = schema;
            lastColumns = DmsChangeColumns.of(schema);
        }
        return lastColumns;
    }

    private @Nullable SourceGroup reject(MergeResult.Rejected rejection) {
        rejected.add(rejection);
        return endGroup();
    }

    private @Nullable SourceGroup endGroup() {
        SourceGroup ended = open;
        open = null;

        return ended;
    }
}
