package dev.siltstone.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Setting;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestSettings;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A lake of empty files that remembers what was listed. Any other call to its store fails. */
final class ListedLake {
    static final Location ROOT = new Location("s3://lake/dms/");

    final List<String> listed = new ArrayList<>();
    final Set<String> denied = new HashSet<>();
    final Set<String> allowed = new HashSet<>();
    LakeConfig config = TestSettings.lake().with(Setting.ROOT, ROOT.text());
    Catalog catalog = Catalog.NONE;
    private final MemoryStore memory = new MemoryStore();

    void add(String... paths) {
        for (String path : paths) {
            memory.put(ROOT.resolve(path.endsWith("/") ? path + "20240305-000000000.parquet" : path), new byte[0]);
        }
    }

    /** Files by their keys in the root's bucket. */
    void addOutside(String... keys) {
        for (String key : keys) {
            memory.put(Location.s3(ROOT.bucket(), key), new byte[0]);
        }
    }

    void set(Setting<?> setting, String text) {
        config = config.with(setting, text);
    }

    LakeLister lake() {
        return new LakeLister(store(), catalog, config, Fanout.SERIAL);
    }

    ObjectStore store() {
        return (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    assertThat(method.getName()).isEqualTo("page");
                    return page((Location) arguments[0], (Listing.Depth) arguments[1], (String) arguments[2]);
                });
    }

    private Listing page(Location prefix, Listing.Depth depth, String token) {
        String path = ROOT.contains(prefix) ? ROOT.relativize(prefix) : prefix.text();
        listed.add(path + (depth == Listing.Depth.TREE ? " flat" : token == null ? "" : " again"));
        if ((!allowed.contains(path) && denied.stream().anyMatch(path::startsWith))
                || denied.contains(listed.get(listed.size() - 1))) {
            throw new StoreException(
                    StoreException.Kind.REFUSED, "Cannot list " + prefix, "access is denied", "Allow it", null);
        }
        return memory.page(prefix, depth, token);
    }
}
