package dev.weir.connectors.provider;

import dev.weir.model.JsonText;

/** What a provider can do natively about the form of an answer. */
enum SchemaSupport {
    NONE(false) {
        @Override
        AnswerFormat formatFor(JsonText schema) {
            return AnswerFormat.prompted(schema, false);
        }
    },
    /** A JSON mode that always gives an object. */
    JSON_OBJECT(true) {
        @Override
        AnswerFormat formatFor(JsonText schema) {
            return AnswerFormat.prompted(schema, describesObject(schema));
        }
    },
    OPENAI(true) {
        @Override
        AnswerFormat formatFor(JsonText schema) {
            if (!describesObject(schema)) {
                return AnswerFormat.prompted(schema, false);
            }
            // Nothing is stripped to win strict mode: local servers enforce a whole schema without it.
            return SchemaSubset.OPENAI_STRICT
                    .fit(schema)
                    .filter(SchemaSubset.Fit::lossless)
                    .map(fit -> AnswerFormat.enforced(fit, schema))
                    .orElseGet(() -> AnswerFormat.advisory(schema));
        }
    },
    ANTHROPIC(false) {
        @Override
        AnswerFormat formatFor(JsonText schema) {
            return SchemaSubset.ANTHROPIC
                    .fit(schema)
                    .map(fit -> AnswerFormat.enforced(fit, schema))
                    .orElseGet(() -> AnswerFormat.prompted(schema, false));
        }
    },
    GEMINI(true) {
        @Override
        AnswerFormat formatFor(JsonText schema) {
            return SchemaSubset.GEMINI
                    .fit(schema)
                    .map(fit -> AnswerFormat.enforced(fit, schema))
                    .orElseGet(() -> AnswerFormat.prompted(schema, true));
        }
    };

    private final boolean jsonMode;

    SchemaSupport(boolean jsonMode) {
        this.jsonMode = jsonMode;
    }

    abstract AnswerFormat formatFor(JsonText schema);

    AnswerFormat formatForAnyJson() {
        return AnswerFormat.prompted(null, jsonMode);
    }

    private static boolean describesObject(JsonText schema) {
        return schema.tree().path("type").asText().equals("object");
    }
}
