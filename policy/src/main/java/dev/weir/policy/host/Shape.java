package dev.weir.policy.host;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * How values of one Java type are written in Avro. Writing a record's fields straight to the encoder is several times
 * faster than going through a data binder, and these records are most of what a stream thread handles.
 *
 * @param absent what a field of this shape holds when it is read from bytes that are older than it
 */
record Shape(Schema schema, Object absent, Writer writer, Reader reader) {
    interface Writer {
        void write(@Nullable Object value, Encoder out) throws IOException;
    }

    interface Reader {
        @Nullable
        Object read(Decoder in) throws IOException;
    }

    /** Every field that is not primitive may be null, so that any such field can be added later. */
    static Shape ofField(Type type) {
        Shape shape = of(type);
        if (type instanceof Class<?> plain && plain.isPrimitive()) {
            return shape;
        }
        return new Shape(
                Schema.createUnion(Schema.create(Schema.Type.NULL), shape.schema),
                JsonProperties.NULL_VALUE,
                (value, out) -> {
                    out.writeIndex(value == null ? 0 : 1);
                    if (value != null) {
                        shape.writer.write(value, out);
                    }
                },
                in -> in.readIndex() == 0 ? null : shape.reader.read(in));
    }

    static Shape of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class ? list(of(arguments[0])) : map(of(arguments[1]));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            return RecordShape.of(plain);
        }
        return plain.isEnum() ? enumeration(plain) : scalar(plain);
    }

    private static Shape scalar(Class<?> type) {
        return switch (Primitives.unwrap(type).getSimpleName()) {
            case "boolean" ->
                scalar(
                        Schema.Type.BOOLEAN,
                        false,
                        (Boolean value, Encoder out) -> out.writeBoolean(value),
                        Decoder::readBoolean);
            case "int" ->
                scalar(Schema.Type.INT, 0, (Integer value, Encoder out) -> out.writeInt(value), Decoder::readInt);
            case "long" ->
                scalar(Schema.Type.LONG, 0L, (Long value, Encoder out) -> out.writeLong(value), Decoder::readLong);
            case "double" ->
                scalar(
                        Schema.Type.DOUBLE,
                        0.0,
                        (Double value, Encoder out) -> out.writeDouble(value),
                        Decoder::readDouble);
            case "String" ->
                scalar(
                        Schema.Type.STRING,
                        "",
                        (String value, Encoder out) -> out.writeString(value),
                        Decoder::readString);
            case "byte[]" ->
                scalar(
                        Schema.Type.BYTES,
                        new byte[0],
                        (byte[] value, Encoder out) -> out.writeBytes(value),
                        in -> in.readBytes(null).array());
            default -> throw new IllegalArgumentException(type + " cannot be stored.");
        };
    }

    private interface ScalarWriter<T> {
        void write(T value, Encoder out) throws IOException;
    }

    @SuppressWarnings("unchecked") // The shape is used only for fields of the type that it was chosen by.
    private static <T> Shape scalar(Schema.Type type, T absent, ScalarWriter<T> writer, Reader reader) {
        return new Shape(
                Schema.create(type), absent, (value, out) -> writer.write((T) requireNonNull(value), out), reader);
    }

    @SuppressWarnings("EnumOrdinal") // The writer's schema names the constants, so they may be reordered.
    private static Shape enumeration(Class<?> type) {
        Object[] constants = type.getEnumConstants();
        List<String> names = Stream.of(constants)
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        return new Shape(
                Schema.createEnum(type.getSimpleName(), null, namespace(type), names),
                names.getFirst(),
                (value, out) -> out.writeEnum(((Enum<?>) requireNonNull(value)).ordinal()),
                in -> constants[in.readEnum()]);
    }

    private static Shape list(Shape item) {
        return new Shape(
                Schema.createArray(item.schema),
                List.of(),
                (value, out) -> {
                    List<?> items = (List<?>) requireNonNull(value);
                    out.writeArrayStart();
                    out.setItemCount(items.size());
                    for (Object each : items) {
                        out.startItem();
                        item.writer.write(each, out);
                    }
                    out.writeArrayEnd();
                },
                in -> {
                    List<@Nullable Object> items = new ArrayList<>();
                    for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
                        for (long index = 0; index < block; index++) {
                            items.add(item.reader.read(in));
                        }
                    }
                    return items.isEmpty() ? List.of() : Collections.unmodifiableList(items);
                });
    }

    private static Shape map(Shape member) {
        return new Shape(
                Schema.createMap(member.schema),
                Map.of(),
                (value, out) -> {
                    Map<?, ?> members = (Map<?, ?>) requireNonNull(value);
                    out.writeMapStart();
                    out.setItemCount(members.size());
                    for (Map.Entry<?, ?> entry : members.entrySet()) {
                        out.startItem();
                        out.writeString((String) entry.getKey());
                        member.writer.write(entry.getValue(), out);
                    }
                    out.writeMapEnd();
                },
                in -> {
                    Map<String, @Nullable Object> members = new TreeMap<>();
                    for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
                        for (long index = 0; index < block; index++) {
                            members.put(in.readString(), member.reader.read(in));
                        }
                    }
                    return Collections.unmodifiableMap(members);
                });
    }

    /** It leaves the package out, so that moving a class breaks no stored bytes. */
    static String namespace(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        return outer == null ? "weir" : "weir." + outer.getSimpleName();
    }
}
