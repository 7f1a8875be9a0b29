package dev.allot.scheduler.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Contents;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads scripts and invocations by hash, and keeps the recent ones. */
@Component
public class StoredContents implements Contents {
  private static final long CACHE_BYTES = 32 << 20;

  private final JdbcClient jdbc;
  private final Cache<String, ByteString> recent =
      CacheBuilder.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .<String, ByteString>weigher((hash, data) -> hash.length() + data.size())
          .build();

  public StoredContents(DataSource database) {
    this.jdbc = JdbcClient.create(database);
  }

  @Override
  public ByteString read(String hash) {
    ByteString data = recent.getIfPresent(hash);
    if (data == null) {
      data =
          jdbc.sql("SELECT data FROM contents WHERE hash = ?")
              .param(hash)
              .query((row, _) -> ByteString.copyFrom(row.getBytes(1)))
              .optional()
              .orElseThrow(() -> ApiErrors.notFound("The job has just been removed from history."));
      recent.put(hash, data);
    }
    return data;
  }
}
