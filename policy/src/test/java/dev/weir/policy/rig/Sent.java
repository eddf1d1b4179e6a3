package dev.weir.policy.rig;

import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.protocol.Job;
import java.util.List;
import java.util.stream.Collectors;

/** A call that reached the scripted provider. */
public record Sent(String run, Job.ModelCall job, Conversation conversation, long at) {
    public String model() {
        return job.callee();
    }

    public <T> List<T> parts(Class<T> kind) {
        return conversation.messages().stream()
                .flatMap(message -> message.parts().stream())
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    public String text() {
        return conversation.messages().stream()
                .flatMap(message -> message.parts().stream())
                .map(part -> part instanceof Part.Text text ? text.text() : part.toString())
                .collect(Collectors.joining("\n"));
    }
}
