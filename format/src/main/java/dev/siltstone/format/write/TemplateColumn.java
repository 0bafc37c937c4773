package dev.siltstone.format.write;

import static java.util.Objects.requireNonNull;

import dev.siltstone.format.buffer.ColumnBuffer;
import dev.siltstone.format.schema.ColumnDescription;
import dev.siltstone.format.schema.Field;
import dev.siltstone.format.schema.LeafColumn;
import dev.siltstone.format.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** A top-level column of a {@link SchemaTemplate}, which is filled value by value with scalars or lists of scalars. */
public final class TemplateColumn {
    private final Field field;
    private final LeafColumn leaf;
    private final ValueType type;

    /** The column keeps the annotations that its writer gave it. */
    TemplateColumn(Field field) {
        this.field = field;
        List<LeafColumn> leaves = schemaOf(List.of(field)).leaves();
        leaf = leaves.get(0);
        boolean isFlat = field.elements().size() == 1 || isListOfScalars(field.elements());
        type = isFlat && !field.isRepeated() && leaf.maxRepetition() <= 1
                ? ValueType.of(leaf)
                : ValueType.of(ValueType.Kind.OTHER);
    }

    /** A nullable column of a type that JSON values suggest or that a user declares. */
    public static TemplateColumn of(String name, ValueType type, boolean list) {
        List<SchemaElement> elements = new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(1)));
        if (list) {
            elements.add(optional(name)
                    .setNum_children(1)
                    .setConverted_type(ConvertedType.LIST)
                    .setLogicalType(LogicalType.LIST(new ListType())));
            elements.add(new SchemaElement("list").setNum_children(1).setRepetition_type(FieldRepetitionType.REPEATED));
        }
        elements.add(typed(optional(list ? "element" : name), type));
        return new TemplateColumn(requireNonNull(Schema.of(elements).fields().get(name)));
    }

    public String name() {
        return field.name();
    }

    public ValueType type() {
        return type;
    }

    public ColumnDescription description() {
        return ColumnDescription.of(field, schemaOf(List.of(field)));
    }

    public boolean isList() {
        return leaf.isRepeated() && type.kind() != ValueType.Kind.OTHER;
    }

    public boolean hasTypeOf(TemplateColumn other) {
        return type.equals(other.type) && isList() == other.isList();
    }

    public boolean isRequired() {
        return field.isRequired();
    }

    /** An appender whose values are never written, to test whether a value fits. */
    public ColumnAppender trial() {
        return new ColumnAppender(this, new ColumnBuffer(leaf));
    }

    Field field() {
        return field;
    }

    static Schema schemaOf(List<Field> fields) {
        return Schema.of(new SchemaElement("schema"), fields);
    }

    /** In three levels or, as older writers have it, in two. By the format's rules, these names mean a struct. */
    private static boolean isListOfScalars(List<SchemaElement> elements) {
        SchemaElement top = elements.get(0);
        SchemaElement repeated = elements.get(1);
        boolean isStruct = repeated.name.equals("array") || repeated.name.equals(top.name + "_tuple");
        return (top.converted_type == ConvertedType.LIST || (top.isSetLogicalType() && top.logicalType.isSetLIST()))
                && top.num_children == 1
                && repeated.repetition_type == FieldRepetitionType.REPEATED
                && (elements.size() == 2 || (elements.size() == 3 && !isStruct));
    }

    private static SchemaElement optional(String name) {
        return new SchemaElement(name).setRepetition_type(FieldRepetitionType.OPTIONAL);
    }

    private static SchemaElement typed(SchemaElement element, ValueType type) {
        return switch (type.kind()) {
            case NULL -> element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case SIGNED ->
                switch (type.size()) {
                    case Byte.SIZE -> narrowInteger(element, ConvertedType.INT_8, Byte.SIZE);
                    case Short.SIZE -> narrowInteger(element, ConvertedType.INT_16, Short.SIZE);
                    case Integer.SIZE -> element.setType(Type.INT32);
                    default -> element.setType(Type.INT64);
                };
            case FLOAT -> element.setType(Type.FLOAT);
            case DATE ->
                element.setType(Type.INT32)
                        .setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new DateType()));
            case TIMESTAMP -> timestamp(element, type);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case DECIMAL ->
                storingDigits(element, type.size())
                        .setPrecision(type.size())
                        .setScale(type.scale())
                        .setConverted_type(ConvertedType.DECIMAL)
                        .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.size())));
            case STRING ->
                element.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()));
            case JSON ->
                element.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.JSON)
                        .setLogicalType(LogicalType.JSON(new JsonType()));
            default -> throw new IllegalArgumentException("Only a template file has a column of type " + type);
        };
    }

    private static SchemaElement narrowInteger(SchemaElement element, ConvertedType legacy, int bits) {
        return element.setType(Type.INT32)
                .setConverted_type(legacy)
                .setLogicalType(LogicalType.INTEGER(new IntType((byte) bits, true)));
    }

    /** As Spark stores decimals: in an integer, if one holds that many digits. */
    private static SchemaElement storingDigits(SchemaElement element, int digits) {
        return digits <= 18
                ? element.setType(digits <= 9 ? Type.INT32 : Type.INT64)
                : element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(16);
    }

    private static SchemaElement timestamp(SchemaElement element, ValueType type) {
        if (type.scale() != 6) {
            throw new IllegalArgumentException("Only a template file has a column of type " + type);
        }
        return element.setType(Type.INT64)
                .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))));
    }
}
