package dev.siltstone.stream.jsonl;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The column-wise values of a parsed block of lines.
 *
 * @param fields by lower-case name, in order of first appearance
 * @param tooManyFields whether rare fields were dropped to save memory; if so, the rows must not be written
 * @param clashes the fields that met in a message and have one column; if there are any, the rows must not be written
 */
record ParsedBlock(
        int rows,
        Map<String, ParsedField> fields,
        List<SourceResult> sourceResults,
        boolean tooManyFields,
        Set<FieldPath> clashes) {
    /**
     * @param messages the number of JSON objects, including those that were rejected
     * @param splitOff how many more messages and damaged texts there were than lines, where a line held several
     */
    record SourceResult(int sourceIndex, int rows, int messages, int splitOff, List<RejectedLine> rejects) {}

    JsonValueBuffer valuesOf(String column) {
        ParsedField field = fields.get(JsonFieldNames.lowerCase(column));
        return field == null ? new JsonValueBuffer() : field.values;
    }

    /** An estimate. */
    long heapBytes() {
        return fields.values().stream()
                .mapToLong(field -> 1000 + field.values.size)
                .sum();
    }

    ParsedBlock withoutRejects() {
        return new ParsedBlock(rows, fields, List.of(), tooManyFields, clashes);
    }
}
