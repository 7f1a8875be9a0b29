package dev.allot.platform.auth;

import dev.allot.platform.errors.SettingException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where a service finds its keys.
 *
 * @param keys a folder with {@code public-key.json} and, for the scheduler only, {@code
 *     signing-key.json}
 * @param tls a folder with {@code ca.crt}, {@code tls.crt} and {@code tls.key}, with which gRPC is
 *     served and dialled
 * @param tlsProxy whether a proxy or a service mesh provides TLS in front of every port
 */
@ConfigurationProperties(prefix = "allot.auth", ignoreUnknownFields = false)
public record AuthSettings(
    @Nullable String keys, @Nullable String tls, @DefaultValue("false") boolean tlsProxy) {
  public Path folder() {
    if (keys == null) {
      throw new SettingException(
          "No keys are configured.",
          "Set allot.auth.keys to the folder made by the scheduler's create-keys command.");
    }
    return Path.of(keys);
  }
}
