package dev.weir.policy.request;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.model.JsonText;
import java.io.IOException;

/** One field of a request. A string is kept decoded, since most of a request is one that is hashed and shown as it is. */
public sealed interface Value {
    JsonText json();

    JsonNode tree();

    /** Reads the value at the parser's current token. */
    static Value read(JsonParser in) throws IOException {
        return in.hasToken(JsonToken.VALUE_STRING) ? new Text(in.getText()) : new Other(JsonText.copy(in));
    }

    record Text(String text) implements Value {
        @Override
        public JsonText json() {
            return JsonText.of(tree());
        }

        @Override
        public JsonNode tree() {
            return TextNode.valueOf(text);
        }
    }

    record Other(JsonText json) implements Value {
        @Override
        public JsonNode tree() {
            return json.tree();
        }
    }
}
