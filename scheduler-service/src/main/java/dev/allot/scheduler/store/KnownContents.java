package dev.allot.scheduler.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.BloomFilter;
import dev.allot.scheduler.commit.Content;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Remembers which scripts and environments are already stored, so that a commit need not send them
 * again, and keeps a {@link ContentSweep} from deleting one that a commit needs.
 *
 * <p>A commit registers what it needs here before it writes. A sweep checks here between its DELETE
 * and its COMMIT. If the commit came first, the sweep rolls back. If the sweep came first, the
 * commit sends the content again, and its INSERT waits for the sweep's row lock.
 */
@Component
public class KnownContents {
  private static final int REMEMBERED_HASHES = 100_000;

  /** With the epoch that stored each, since another leader may have swept between two of ours. */
  private final Cache<String, Long> stored =
      CacheBuilder.newBuilder().maximumSize(REMEMBERED_HASHES).build();

  private @Nullable Consumer<String> sweep;

  /** Those of a commit's contents that it must send. */
  synchronized List<Content> unsent(List<Content> needed, long epoch) {
    if (sweep != null) {
      needed.stream().map(Content::hash).forEach(sweep);
    }
    return needed.stream()
        .filter(content -> !Objects.equals(stored.getIfPresent(content.hash()), epoch))
        .toList();
  }

  void sent(List<Content> contents, long epoch) {
    contents.forEach(content -> stored.put(content.hash(), epoch));
  }

  /** From now on, adds the hashes that commits need to those in use. Null ends that. */
  public synchronized void markInto(@Nullable BloomFilter<String> inUse) {
    sweep = inUse == null ? null : inUse::put;
  }

  /** Whether the removal of these may commit, which it may not if one has come into use. */
  public synchronized boolean giveUp(List<String> hashes, BloomFilter<String> inUse) {
    stored.invalidateAll(hashes);
    return hashes.stream().noneMatch(inUse::mightContain);
  }
}
