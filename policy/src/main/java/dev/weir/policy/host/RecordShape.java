package dev.weir.policy.host;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** The shape of a Java record: its components, in order. */
final class RecordShape {
    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            try {
                return new RecordShape(type).shape();
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(type + " cannot be stored, because it is not public.", e);
            }
        }
    };

    private final Class<?> type;
    private final RecordComponent[] components;
    private final Shape[] fields;
    private final MethodHandle[] accessors;
    private final MethodHandle constructor;

    private RecordShape(Class<?> type) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        this.type = type;
        this.components = type.getRecordComponents();
        this.fields = new Shape[components.length];
        this.accessors = new MethodHandle[components.length];
        for (int index = 0; index < components.length; index++) {
            fields[index] = Shape.ofField(components[index].getGenericType());
            accessors[index] =
                    lookup.unreflect(components[index].getAccessor()).asType(MethodType.genericMethodType(1));
        }
        Class<?>[] parameters =
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        this.constructor = lookup.findConstructor(type, MethodType.methodType(void.class, parameters))
                .asType(MethodType.genericMethodType(parameters.length))
                .asSpreader(Object[].class, parameters.length);
    }

    static Shape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private Shape shape() {
        List<Schema.Field> described = IntStream.range(0, fields.length)
                .mapToObj(index -> new Schema.Field(
                        components[index].getName(), fields[index].schema(), null, fields[index].absent()))
                .toList();
        Schema schema = Schema.createRecord(type.getSimpleName(), null, Shape.namespace(type), false, described);
        return new Shape(schema, Map.of(), this::write, this::read);
    }

    private void write(@Nullable Object record, Encoder out) throws IOException {
        try {
            for (int index = 0; index < fields.length; index++) {
                fields[index].writer().write((Object) accessors[index].invokeExact(record), out);
            }
        } catch (Throwable e) {
            throw rethrown(e);
        }
    }

    private Object read(Decoder in) throws IOException {
        @Nullable Object[] values = new Object[fields.length];
        for (int index = 0; index < fields.length; index++) {
            values[index] = fields[index].reader().read(in);
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw rethrown(e);
        }
    }

    private static IOException rethrown(Throwable fault) {
        Throwables.throwIfUnchecked(fault);
        return fault instanceof IOException io ? io : new IOException(fault);
    }
}
