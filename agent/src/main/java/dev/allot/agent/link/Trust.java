package dev.allot.agent.link;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Whom an agent takes for the cluster's services. */
public final class Trust {
  public static final String HELP =
      "The cluster's certificate authority, in PEM. Without it, the connection is in plain text.";

  private Trust() {}

  public static ChannelCredentials of(@Nullable Path authority) {
    try {
      return authority == null
          ? InsecureChannelCredentials.create()
          : TlsChannelCredentials.newBuilder().trustManager(authority.toFile()).build();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read --ca-file %s (%s).".formatted(authority, e), e);
    }
  }
}
