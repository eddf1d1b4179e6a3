package dev.weir.connectors.provider;

import dev.weir.policy.conversation.Reply;
import java.util.List;

/** How a call for embeddings ended. The vectors are in the order of the texts; there are none unless it succeeded. */
public record Embedded(Reply reply, List<float[]> vectors) {}
