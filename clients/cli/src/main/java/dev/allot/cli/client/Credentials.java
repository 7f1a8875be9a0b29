package dev.allot.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.internal.v1.LoginAnswer;
import dev.allot.api.internal.v1.Pass;
import dev.allot.cli.shell.CommandException;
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
import org.jspecify.annotations.Nullable;

/** Where the cluster is and who is calling: from the variables, or from a login node's agent. */
final class Credentials {
  static final String HOW_TO_CONNECT =
      "run \". .allot/env\" (the file env in the data folder of \"allot up\"), or ask your administrator";

  private static final String DEFAULT_SOCKET = "/run/allot/login.sock";

  /** Half of a vouched token's life, which leaves room for a clock that is off. */
  private static final Duration RENEW_BEFORE = Duration.ofMinutes(5);

  /** Longer than the agent's own deadline. */
  private static final int ANSWER_SECONDS = 15;

  private static final int MAX_ANSWER_BYTES = 1 << 16;

  private final String givenUrl;
  private final @Nullable Path socket;
  private Pass pass = Pass.getDefaultInstance();
  private int turn;

  Credentials(Map<String, String> environment) {
    givenUrl = trimmed(environment.getOrDefault("ALLOT_URL", ""));
    String token = environment.getOrDefault("ALLOT_TOKEN", "").strip();
    String named = environment.getOrDefault("ALLOT_LOGIN_SOCKET", "");
    if (token.isEmpty() && (!named.isEmpty() || Files.exists(Path.of(DEFAULT_SOCKET)))) {
      socket = Path.of(named.isEmpty() ? DEFAULT_SOCKET : named);
      return;
    }
    if (givenUrl.isEmpty() || token.isEmpty()) {
      throw new CommandException(
          (givenUrl.isEmpty() ? "ALLOT_URL" : "ALLOT_TOKEN") + " is not set; " + HOW_TO_CONNECT);
    }
    socket = null;
    pass =
        checked(
            Pass.newBuilder()
                .setUrl(givenUrl)
                .setToken(token)
                .setAuthorities(environment.getOrDefault("ALLOT_CA", ""))
                .build());
  }

  /** Good for a call that begins now. It has one of the addresses. */
  synchronized Pass current() {
    long soon = Instant.now().plus(RENEW_BEFORE).getEpochSecond();
    if (socket != null && pass.getExpireTime().getSeconds() < soon) {
      LoginAnswer answer = ask(socket);
      pass =
          switch (answer.getAnswerCase()) {
            case PASS -> checked(answer.getPass());
            case REFUSAL -> throw new CommandException(answer.getRefusal());
            case OUTAGE -> throw ApiException.unanswered(false, answer.getOutage());
            case ANSWER_NOT_SET -> throw unreachable(socket, "it hung up");
          };
    }
    List<String> urls = urls(pass.getUrl());
    return urls.size() == 1 ? pass : pass.toBuilder().setUrl(urls.get(turn % urls.size())).build();
  }

  /** How many replicas the address names. */
  synchronized int addresses() {
    return urls(pass.getUrl()).size();
  }

  /** The next call goes to the next address. */
  synchronized void moveOn() {
    turn++;
  }

  private static List<String> urls(String list) {
    List<String> urls = new ArrayList<>();
    for (String url : list.split(",", -1)) {
      urls.add(trimmed(url));
    }
    return urls;
  }

  static CommandException notAToken() {
    return new CommandException("ALLOT_TOKEN does not hold a token; " + HOW_TO_CONNECT);
  }

  private Pass checked(Pass offered) {
    String url = trimmed(offered.getUrl());
    if (!givenUrl.isEmpty() && !givenUrl.equals(url)) {
      throw new CommandException(
          "ALLOT_URL is %s, but this login node belongs to %s; unset ALLOT_URL, or set ALLOT_TOKEN too"
              .formatted(SyntaxException.quote(givenUrl), url));
    }
    if (!urls(url).stream().allMatch(Credentials::isHttpAddress)) {
      throw new CommandException(
          "ALLOT_URL is "
              + SyntaxException.quote(url)
              + "; set it to an address such as http://127.0.0.1:6820");
    }
    if (!offered.getToken().matches("[!-~]+")) {
      throw notAToken();
    }
    return offered.toBuilder().setUrl(url).build();
  }

  /** On a thread of its own, because a Unix socket has no time limit. */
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
      throw new CommandException("interrupted while waiting for the login node's agent");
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
    return url.strip().replaceFirst("/+$", "");
  }

  private static boolean isHttpAddress(String text) {
    try {
      URI address = new URI(text);
      return text.matches("(?i)https?://[^?#@]+")
          && address.getHost() != null
          && address.getPort() <= 65_535;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
