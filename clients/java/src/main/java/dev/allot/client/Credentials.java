package dev.allot.client;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.internal.v1.LoginAnswer;
import dev.allot.api.internal.v1.Pass;
import dev.allot.slurm.SyntaxException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the cluster's address and the caller's token. They are either fixed, or come from a
 * login node's agent, which is asked again before its token expires.
 */
final class Credentials {
  private static final String HOW_TO_CONNECT =
      "run \". .allot/env\" (the file env in the data folder of \"allot up\"), or ask your administrator";

  private static final String DEFAULT_SOCKET = "/run/allot/login.sock";

  /** Half of a login token's lifetime, which allows for a clock that is wrong. */
  private static final Duration RENEW_BEFORE = Duration.ofMinutes(5);

  /** Longer than the agent's own deadline. */
  private static final int ANSWER_SECONDS = 15;

  private static final int MAX_ANSWER_BYTES = 1 << 16;

  private static final Pattern LAST_SLASHES = Pattern.compile("/+$");
  private static final Pattern HTTP_ADDRESS = Pattern.compile("(?i)https?://[^?#@]+");
  private static final Pattern TOKEN = Pattern.compile("[!-~]+");

  private final String givenUrl;
  private final @Nullable Path socket;
  private final boolean fromVariables;
  private Pass pass = Pass.getDefaultInstance();

  private Credentials(String url, @Nullable Path socket, boolean fromVariables) {
    givenUrl = trimmed(url);
    this.socket = socket;
    this.fromVariables = fromVariables;
  }

  static Credentials of(String url, String token) {
    return fixed(Pass.newBuilder().setUrl(url).setToken(token).build(), false);
  }

  static Credentials fromEnvironment(Map<String, String> variables) {
    String url = trimmed(variables.getOrDefault("ALLOT_URL", ""));
    String token = variables.getOrDefault("ALLOT_TOKEN", "").strip();
    String named = variables.getOrDefault("ALLOT_LOGIN_SOCKET", "");
    if (token.isEmpty() && (!named.isEmpty() || Files.exists(Path.of(DEFAULT_SOCKET)))) {
      return new Credentials(url, Path.of(named.isEmpty() ? DEFAULT_SOCKET : named), true);
    }
    if (url.isEmpty() || token.isEmpty()) {
      throw new ClientException(
          (url.isEmpty() ? "ALLOT_URL" : "ALLOT_TOKEN") + " is not set; " + HOW_TO_CONNECT);
    }
    String authorities = variables.getOrDefault("ALLOT_CA", "");
    return fixed(
        Pass.newBuilder().setUrl(url).setToken(token).setAuthorities(authorities).build(), true);
  }

  Credentials withToken(String token) {
    return fixed(current().toBuilder().setToken(token).build(), false);
  }

  private static Credentials fixed(Pass pass, boolean fromVariables) {
    Credentials credentials = new Credentials(pass.getUrl(), null, fromVariables);
    credentials.pass = credentials.checked(pass);
    return credentials;
  }

  /** What a call that begins now should use. Its URL may list several replicas. */
  synchronized Pass current() {
    long soon = Instant.now().plus(RENEW_BEFORE).getEpochSecond();
    if (socket != null && pass.getExpireTime().getSeconds() < soon) {
      LoginAnswer answer = ask(socket);
      pass =
          switch (answer.getAnswerCase()) {
            case PASS -> checked(answer.getPass());
            case REFUSAL -> throw new ClientException(answer.getRefusal());
            case OUTAGE -> throw ApiException.unanswered(false, answer.getOutage());
            case ANSWER_NOT_SET -> throw unreachable(socket, "it hung up");
          };
    }
    return pass;
  }

  static List<String> urls(String list) {
    List<String> urls = new ArrayList<>();
    for (String url : list.split(",", -1)) {
      urls.add(trimmed(url));
    }
    return urls;
  }

  ClientException notAToken() {
    return new ClientException(
        fromVariables
            ? "ALLOT_TOKEN does not hold a token; " + HOW_TO_CONNECT
            : "that is not a token");
  }

  /** Adds to the cluster's refusal of the token how to get another. */
  ApiException withRenewalAdvice(ApiException refusal) {
    return fromVariables
        ? refusal.withAdvice("For a new ALLOT_TOKEN, " + HOW_TO_CONNECT + ".")
        : refusal;
  }

  private Pass checked(Pass offered) {
    String url = trimmed(offered.getUrl());
    if (!givenUrl.isEmpty() && !givenUrl.equals(url)) {
      throw new ClientException(
          "ALLOT_URL is %s, but this login node belongs to %s; unset ALLOT_URL, or set ALLOT_TOKEN too"
              .formatted(SyntaxException.quote(givenUrl), url));
    }
    if (!urls(url).stream().allMatch(Credentials::isHttpAddress)) {
      throw new ClientException(
          "ALLOT_URL is "
              + SyntaxException.quote(url)
              + "; set it to an address such as http://127.0.0.1:6820");
    }
    if (!TOKEN.matcher(offered.getToken()).matches()) {
      throw notAToken();
    }
    return offered.toBuilder().setUrl(url).build();
  }

  /** Reads on a thread of its own, because a read from a Unix socket cannot time out. */
  private static LoginAnswer ask(Path socket) {
    FutureTask<LoginAnswer> answer =
        new FutureTask<>(
            () -> {
              try (SocketChannel agent = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
                return LoginAnswer.parseFrom(
                    Channels.newInputStream(agent).readNBytes(MAX_ANSWER_BYTES));
              }
            });
    Thread.ofPlatform().daemon().start(answer);
    try {
      return answer.get(ANSWER_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw unreachable(socket, requireNonNullElse(e.getCause(), e).getMessage());
    } catch (TimeoutException _) {
      throw unreachable(socket, "no answer");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new ClientException("interrupted while waiting for the login node's agent");
    } finally {
      answer.cancel(true);
    }
  }

  private static ApiException unreachable(Path socket, @Nullable String cause) {
    return ApiException.unanswered(
        false,
        "cannot reach the login node's agent at %s (%s); tell an administrator, or set ALLOT_URL and ALLOT_TOKEN"
            .formatted(socket, cause));
  }

  private static String trimmed(String url) {
    return LAST_SLASHES.matcher(url.strip()).replaceFirst("");
  }

  private static boolean isHttpAddress(String text) {
    try {
      URI address = new URI(text);
      return HTTP_ADDRESS.matcher(text).matches()
          && address.getHost() != null
          && address.getPort() <= 65_535;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
