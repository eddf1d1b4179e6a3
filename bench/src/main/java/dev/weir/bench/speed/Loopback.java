package dev.weir.bench.speed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Where the peers' servers listen. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    private Loopback() {}

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
