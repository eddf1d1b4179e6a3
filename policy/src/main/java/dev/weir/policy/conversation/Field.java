package dev.weir.policy.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.policy.request.InvalidRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value in a caller's request with the path to it, so that every complaint names its place. */
record Field(String path, JsonNode value) {
    Field get(String name) {
        return new Field(path + "." + name, value.path(name));
    }

    boolean isAbsent() {
        return value.isMissingNode() || value.isNull();
    }

    Field object() throws InvalidRequest {
        if (!value.isObject()) {
            throw expected("an object");
        }
        return this;
    }

    String text() throws InvalidRequest {
        if (!value.isTextual()) {
            throw expected("a string");
        }
        return value.textValue();
    }

    @Nullable
    String optionalText() throws InvalidRequest {
        return isAbsent() ? null : text();
    }

    boolean flag() throws InvalidRequest {
        if (!isAbsent() && !value.isBoolean()) {
            throw expected("true or false");
        }
        return value.booleanValue();
    }

    /** The objects in a list. An absent list has none. */
    List<Field> objects() throws InvalidRequest {
        if (!isAbsent() && !value.isArray()) {
            throw expected("a list");
        }
        var objects = new ArrayList<Field>();
        for (int i = 0; i < value.size(); i++) {
            objects.add(new Field(path + "[" + i + "]", value.get(i)).object());
        }
        return objects;
    }

    /** Refuses a field whose meaning would be lost on the way to a model. */
    void forbid(String cause) throws InvalidRequest {
        if (!isAbsent()) {
            throw invalid(cause);
        }
    }

    InvalidRequest expected(String what) {
        return invalid(isAbsent() ? "is missing; it must be " + what : "must be " + what);
    }

    InvalidRequest invalid(String cause) {
        return new InvalidRequest(path + ": " + cause);
    }
}
