package dev.siltstone.stream.jsonl;

import dev.siltstone.format.write.TemplateColumn;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One column's values in a block of lines, with the statistics that schema inference needs. */
final class ParsedField {
    final String name;
    final JsonValueBuffer values = new JsonValueBuffer();
    int valueCount;

    /** The fields that accepted lines have had for this column. */
    final Set<FieldPath> paths = new LinkedHashSet<>();

    /** How many values have had each set of {@link JsonTypes} flags. The latest run is counted apart, which is faster. */
    private final Map<Integer, Long> typeCounts = new HashMap<>();

    private int runType;
    private long runLength;

    /** How common the field is. Each line divides a weight of 1 among its fields, so very wide lines count less. */
    double weight;

    /** Whether some value does not fit the existing column's type. */
    boolean hasTypeMismatch;

    /** Whether any accepted line has the field, even as a null. */
    boolean accepted;

    final boolean isAllowed;
    final boolean isRequired;
    private final @Nullable JsonColumnWriter typeChecker;
    private int rowsBuffered;

    // The current line's value, which is pending until the whole line is accepted.
    int attempt;
    int pendingType;
    FieldPath pendingPath = FieldPath.MESSAGE;
    private FieldPath committedPath = FieldPath.MESSAGE;
    private int rollbackSize;
    private int pendingOffset;

    ParsedField(String name, SchemaConstraints constraints) {
        this.name = name;
        String lowerCaseName = JsonFieldNames.lowerCase(name);
        TemplateColumn column = constraints.columns().get(lowerCaseName);
        isAllowed = constraints.allowedFields() == null
                || constraints.allowedFields().contains(lowerCaseName);
        isRequired = column != null && column.isRequired();
        typeChecker = column == null ? null : new JsonColumnWriter(column.trial());
    }

    void begin(int attempt, FieldPath path) {
        pendingPath = path;
        this.attempt = attempt;
        pendingType = 0;
        rollbackSize = values.size;
    }

    /** Call before adding a value to the buffer. */
    void startValue(int row) {
        if (row > rowsBuffered) {
            values.addNullRows(row - rowsBuffered);
        }
        pendingOffset = values.size;
    }

    boolean pendingValueFits() {
        return typeChecker == null || typeChecker.fits(values, pendingOffset);
    }

    void commit(int row, double lineWeight) {
        if (pendingType != 0) {
            if (!pendingPath.equals(committedPath) && paths.size() < JsonLimits.SPELLINGS) {
                paths.add(pendingPath);
                committedPath = pendingPath;
            }
            if (pendingType != runType) {
                endRun();
                runType = pendingType;
            }
            runLength++;
            valueCount++;
            weight += lineWeight;
            rowsBuffered = row + 1;
        }
    }

    Map<Integer, Long> typeCounts() {
        endRun();
        return typeCounts;
    }

    private void endRun() {
        if (runLength > 0) {
            typeCounts.merge(runType, runLength, Long::sum);
            runLength = 0;
        }
    }

    void rollBack() {
        values.size = rollbackSize;
    }
}
