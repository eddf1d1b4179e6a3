package dev.weir.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.CannotRun;
import dev.weir.model.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/** A map on disk, so that a file of any length takes no more memory than a short one. */
final class Shelf implements AutoCloseable {
    private final Path folder;
    private final boolean scratch;
    private final Options options;
    private final WriteOptions writes;
    private final RocksDB db;

    static {
        RocksDB.loadLibrary();
    }

    /** A {@code scratch} shelf starts empty and is deleted when it is closed. Any other survives a kill. */
    Shelf(Path folder, boolean scratch) {
        this.folder = folder;
        this.scratch = scratch;
        this.options =
                new Options().setCreateIfMissing(true).setKeepLogFileNum(2).setWriteBufferSize(16 << 20);
        this.writes = new WriteOptions().setDisableWAL(scratch);
        try {
            destroyIfScratch();
            this.db = RocksDB.open(options.setAvoidFlushDuringShutdown(true), folder.toString());
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    byte @Nullable [] get(String key) {
        try {
            return db.get(key.getBytes(UTF_8));
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    <T> @Nullable T get(String key, Class<T> type) {
        byte[] json = get(key);
        return json == null ? null : Json.read(json, type);
    }

    void put(String key, byte[] value) {
        try {
            db.put(writes, key.getBytes(UTF_8), value);
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    void putJson(String key, Object value) {
        put(key, Json.bytes(value));
    }

    void delete(String key) {
        try {
            db.delete(writes, key.getBytes(UTF_8));
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    <T> List<T> under(String prefix, Class<T> type) {
        List<T> values = new ArrayList<>();
        try (RocksIterator entries = db.newIterator()) {
            for (entries.seek(prefix.getBytes(UTF_8));
                    entries.isValid() && new String(entries.key(), UTF_8).startsWith(prefix);
                    entries.next()) {
                values.add(Json.read(entries.value(), type));
            }
        }
        return values;
    }

    @Override
    public void close() {
        try (options;
                writes) {
            db.close();
            destroyIfScratch();
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    private void destroyIfScratch() throws RocksDBException {
        if (scratch) {
            RocksDB.destroyDB(folder.toString(), options);
        }
    }

    private CannotRun failed(RocksDBException e) {
        return CannotRun.of("Cannot use " + folder, e);
    }
}
