import dev.weir.client.WeirClient;
import dev.weir.model.Request;
import dev.weir.model.Result;

/** Takes a broker, a task and an input, and prints the checked answer. */
void main(String[] args) {
    try (var weir = WeirClient.connect(args[0])) {
        Result result = weir.submit(Request.of(args[1], args[2])).join();
        IO.println(result.status() + " " + result.parsedOutput());
    }
}
