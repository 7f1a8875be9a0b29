package dev.allot.engine.priority;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An immutable map by name, which is cheap to copy with one change. Snapshots share it. */
final class SnapshotMap<V> {
  private static final int BUCKETS = 256;

  private final List<Map<String, V>> buckets;

  SnapshotMap() {
    this(Collections.nCopies(BUCKETS, Map.of()));
  }

  private SnapshotMap(List<Map<String, V>> buckets) {
    this.buckets = buckets;
  }

  V getOrDefault(String name, V otherwise) {
    return buckets.get(bucketOf(name)).getOrDefault(name, otherwise);
  }

  SnapshotMap<V> with(String name, V value) {
    Map<String, V> bucket = new HashMap<>(buckets.get(bucketOf(name)));
    bucket.put(name, value);
    List<Map<String, V>> next = new ArrayList<>(buckets);
    next.set(bucketOf(name), bucket);
    return new SnapshotMap<>(next);
  }

  /** Not by the low bits of the hash, which each bucket uses in its turn. */
  private static int bucketOf(String name) {
    return (name.hashCode() * 0x9E3779B9) >>> 24;
  }
}
