package dev.siltstone.stream.jsonl;

import dev.siltstone.batch.ConversionResult;
import dev.siltstone.format.footerkey.FieldsFooterKey;
import dev.siltstone.format.write.SchemaTemplate;
import dev.siltstone.format.write.TemplateColumn;
import dev.siltstone.format.write.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Infers the output's Parquet schema from the earlier schema and the field types seen in all blocks. */
final class SchemaInferrer {
    private final SchemaConstraints constraints;
    private final Map<String, FieldStats> fields = new LinkedHashMap<>();
    private final Set<FieldPath> clashes = new LinkedHashSet<>();
    private boolean tooManyFields;

    /** @param rescuing the columns that some value may not fit */
    record InferredSchema(SchemaTemplate template, List<TemplateColumn> rescuing) {}

    private static final class FieldStats {
        final String name;
        final Map<Integer, Long> types = new HashMap<>();
        final Set<FieldPath> paths = new LinkedHashSet<>();
        double weight;
        boolean hasTypeMismatch;

        FieldStats(String name) {
            this.name = name;
        }

        void add(ParsedField field) {
            field.typeCounts().forEach((flags, count) -> types.merge(flags, count, Long::sum));
            if (paths.size() < JsonLimits.SPELLINGS) {
                paths.addAll(field.paths);
            }
            weight += field.weight;
            hasTypeMismatch |= field.hasTypeMismatch;
        }
    }

    SchemaInferrer(SchemaConstraints constraints) {
        this.constraints = constraints;
        constraints.columns().forEach((key, column) -> fields.put(key, new FieldStats(column.name())));
    }

    void add(ParsedBlock block) {
        tooManyFields |= block.tooManyFields();
        block.fields()
                .forEach((key, field) -> fields.computeIfAbsent(key, any -> new FieldStats(field.name))
                        .add(field));
        if (fields.size() > JsonLimits.TRACKED_FIELDS + constraints.columns().size()) {
            fields.keySet().retainAll(mostCommonFields(JsonLimits.TRACKED_FIELDS / 2));
        }
        if (clashes.size() < JsonLimits.TRACKED_FIELDS) {
            clashes.addAll(block.clashes());
        }
    }

    /** Present if the lines must be parsed again under other constraints. */
    Optional<SchemaConstraints> revisedConstraints() {
        if (!clashes.isEmpty()) {
            return Optional.of(constraints.separating(clashes, fields.keySet()));
        }
        boolean exceedsLimit = tooManyFields
                || fields.size()
                        > Math.max(JsonLimits.COLUMNS, constraints.columns().size());
        return constraints.allowedFields() == null && exceedsLimit
                ? Optional.of(constraints.withAllowedFields(mostCommonFields(JsonLimits.COLUMNS)))
                : Optional.empty();
    }

    /** The existing columns, plus the new fields with the highest weight, up to the limit. */
    private Set<String> mostCommonFields(int limit) {
        Set<String> names = new HashSet<>(constraints.columns().keySet());
        fields.entrySet().stream()
                .filter(field -> !constraints.columns().containsKey(field.getKey()))
                .sorted(Comparator.comparingDouble(field -> -field.getValue().weight))
                .limit(Math.max(0, limit - names.size()))
                .forEach(field -> names.add(field.getKey()));
        return names;
    }

    /** If readers match columns by position, every existing column is kept. */
    InferredSchema inferSchema(boolean readByIndex) {
        Map<String, TemplateColumn> columns = new LinkedHashMap<>();
        List<TemplateColumn> rescuing = new ArrayList<>();
        fields.forEach((key, stats) -> {
            TemplateColumn known = constraints.columns().get(key);
            TemplateColumn column =
                    known == null ? JsonTypes.commonest(stats.name, stats.types, false) : revised(key, known, stats);
            columns.put(key, column);
            if (column.equals(known) ? stats.hasTypeMismatch : !JsonTypes.holdsAll(column, stats.types.keySet())) {
                rescuing.add(column);
            }
        });
        if (!rescuing.isEmpty()) {
            columns.put(
                    ConversionResult.RESCUE_COLUMN,
                    TemplateColumn.of(ConversionResult.RESCUE_COLUMN, ValueType.of(ValueType.Kind.STRING), false));
        }
        List<TemplateColumn> kept = columns.values().stream()
                .filter(column -> !isUntyped(column)
                        || ((constraints.pinned() || readByIndex)
                                && constraints.columns().containsKey(JsonFieldNames.lowerCase(column.name()))))
                .toList();
        Map<String, String> keyValues = new TreeMap<>(constraints.model().keyValues());
        keyValues.put(FieldsFooterKey.NAME, fieldsKey(columns).text());
        return new InferredSchema(
                new SchemaTemplate(kept.isEmpty() ? List.copyOf(columns.values()) : kept, keyValues), rescuing);
    }

    /** A column keeps its type, unless it has none yet, or its integers meet a fraction. */
    private TemplateColumn revised(String key, TemplateColumn known, FieldStats stats) {
        if (!stats.hasTypeMismatch || constraints.declared().contains(key)) {
            return known;
        } else if (known.type().kind() == ValueType.Kind.NULL) {
            return JsonTypes.commonest(stats.name, stats.types, known.isList());
        }
        return JsonTypes.needsDoubles(known, stats.types.keySet())
                ? TemplateColumn.of(stats.name, ValueType.of(ValueType.Kind.DOUBLE), known.isList())
                : known;
    }

    private FieldsFooterKey fieldsKey(Map<String, TemplateColumn> columns) {
        Map<String, String> byPointer = new LinkedHashMap<>();
        Map<String, Integer> spellings = new HashMap<>();
        BiConsumer<FieldPath, String> keep = (field, name) -> {
            TemplateColumn column = columns.get(JsonFieldNames.lowerCase(name));
            if (column != null
                    && !byPointer.containsKey(field.pointer())
                    && spellings.merge(column.name(), 1, Integer::sum) <= JsonLimits.SPELLINGS) {
                byPointer.put(field.pointer(), column.name());
            }
        };
        constraints.fields().assigned().forEach(keep);
        fields.values().forEach(stats -> stats.paths.forEach(field -> keep.accept(field, stats.name)));
        return new FieldsFooterKey(byPointer);
    }

    /** Such a column is left out: Trino reads a missing column as null, but can fail on Parquet's null type. */
    private static boolean isUntyped(TemplateColumn column) {
        return column.type().kind() == ValueType.Kind.NULL && !column.isList();
    }
}
