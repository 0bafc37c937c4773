package dev.siltstone.format.sort;

import dev.siltstone.Fanout;
import dev.siltstone.format.Clustering;
import dev.siltstone.format.ScratchFiles;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.buffer.UnorderedRowChecksum;
import dev.siltstone.format.footerkey.FooterKeys;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.read.RowReader;
import dev.siltstone.format.schema.LineageColumns;
import dev.siltstone.format.schema.Schema;
import dev.siltstone.format.write.OutputFileSpec;
import dev.siltstone.format.write.RollingFileWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the rows of a group of sources in the order of a clustering. */
public final class ClusteringRewriter {
    /** The memory for the rows that are sorted at once. */
    public static final long MEMORY = 96 << 20;

    /** The most that one sort takes of the heap, with its sample, its reader and its writer. */
    public static final long HEAP = 448 << 20;

    private final List<SourceFile> sources;
    private final FooterReader footers;
    private final SortColumns columns;
    private final CurveCell whole;
    private final OutputFileSpec spec;

    /** The rows are in change order unless one of the sources has order columns. */
    public ClusteringRewriter(
            List<SourceFile> sources,
            long rows,
            boolean inChangeOrder,
            OutputFileSpec unsorted,
            Clustering clustering,
            WriteOptions options,
            FooterReader footers) {
        this.footers = footers;
        this.sources = sources;
        Schema schema = LineageColumns.appendTo(unsorted.schema());
        columns = SortColumns.of(clustering, schema, inChangeOrder);
        RowSize rowSize = RowSize.estimate(sources, unsorted.schema(), footers);
        RowGroupPlan plan = RowGroupPlan.of(rows, rowSize, options.maxRows(), options.targetSize());
        whole = CurveCell.whole(plan, CurveOrientation.start(clustering.curve(), columns.dimensions()));

        Map<String, String> keyValues = new TreeMap<>(unsorted.keyValues());
        keyValues.put(FooterKeys.CLUSTERING, clustering.text());
        Integer sortedBy = clustering.columns().size() == 1 && columns.dimensions() == 1
                ? schema.firstLeaf(columns.schema().leaves().get(0).field())
                : null;
        spec = new OutputFileSpec(
                schema, keyValues, unsorted.inherited(), unsorted.createdBy(), sortedBy, plan.pageRows());
    }

    public OutputFileSpec spec() {
        return spec;
    }

    /** Returns the checksum of the rows as they were read. */
    public UnorderedRowChecksum rewrite(RollingFileWriter writer, long memory, ScratchFiles scratch, Fanout fanout)
            throws IOException {
        UnorderedRowChecksum read = new UnorderedRowChecksum(fanout);
        UnsortedRows inputs =
                new UnsortedRows(whole.plan().rows(), schema -> RowReader.ofInputs(sources, schema, footers, fanout));
        SortedRowWriter sorted = new SortedRowWriter(spec.schema(), writer, fanout);
        new ExternalSorter(spec.schema(), columns, memory, scratch, fanout, sorted).sort(inputs, whole, read::add);
        sorted.endGroup();
        return read;
    }
}
