package dev.weir.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import java.io.IOException;
import java.time.Instant;

/** Events come in runs that share a millisecond, and a time costs more to format or parse than the rest of one. */
final class Instants {
    private Instants() {}

    private record Spelling(Instant time, String text) {
        static final Spelling FIRST = new Spelling(Instant.EPOCH, Instant.EPOCH.toString());
    }

    static final class Writer extends JsonSerializer<Instant> {
        private volatile Spelling last = Spelling.FIRST;

        @Override
        public void serialize(Instant time, JsonGenerator out, SerializerProvider provider) throws IOException {
            Spelling known = last;
            if (!known.time().equals(time)) {
                known = new Spelling(time, time.toString());
                last = known;
            }
            out.writeString(known.text());
        }
    }

    static final class Reader extends JsonDeserializer<Instant> {
        private volatile Spelling last = Spelling.FIRST;

        @Override
        public Instant deserialize(JsonParser in, DeserializationContext context) throws IOException {
            Spelling known = last;
            String text = in.getText();
            if (!known.text().equals(text)) {
                Instant time = InstantDeserializer.INSTANT.deserialize(in, context);
                if (time == null) {
                    return context.reportInputMismatch(this, "A time is empty.");
                }
                known = new Spelling(time, text);
                last = known;
            }
            return known.time();
        }
    }
}
