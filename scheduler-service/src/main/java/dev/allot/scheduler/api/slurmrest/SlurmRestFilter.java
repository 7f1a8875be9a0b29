package dev.allot.scheduler.api.slurmrest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.rpc.Code;
import dev.allot.api.v1.GetIdentityRequest;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.gateway.BodyReader;
import dev.allot.gateway.RestError;
import dev.allot.platform.auth.AuthInterceptor;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.limits.MemoryBudget;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.json.JsonRecord;
import dev.allot.slurm.submit.sbatch.RejectionWords;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import jakarta.servlet.FilterChain;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves slurmrestd's routes. It takes Slurm's headers, and words errors in Slurm's shape. */
final class SlurmRestFilter extends HttpFilter {
  private static final Pattern PATH = Pattern.compile("/(slurm|slurmdb)/([^/]+)/(.*?)/?");
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  /** The numbers that Slurm gives the errors which clients tell apart. */
  private static final Map<String, Integer> ERROR_NUMBERS =
      Map.of(
          "Invalid partition name specified",
          2000,
          "Access/permission denied",
          2002,
          "Invalid job id specified",
          2017,
          "Invalid account or account/partition combination specified",
          2045,
          "Protocol authentication error",
          1007);

  private final Channel channel;
  private final MemoryBudget memory;
  private final InstantSource clock;

  SlurmRestFilter(Channel channel, MemoryBudget memory, InstantSource clock) {
    this.channel = channel;
    this.memory = memory;
    this.clock = clock;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException {
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
    response.setContentType("application/json");
    Matcher path =
        PATH.matcher(
            request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), ""));
    boolean known = path.matches() && JsonAnswer.PARSERS.matcher(path.group(2)).matches();
    String parser = known ? path.group(2) : JsonAnswer.PARSER;
    try {
      if (!known) {
        throw RestError.of(
            404,
            Code.NOT_FOUND,
            "there is no such route; begin the path with /slurm/" + JsonAnswer.PARSER + "/");
      }
      Channel caller = caller(request);
      try (CallMemory callMemory = memory.callMemory(() -> identity(caller))) {
        SlurmRoutes routes =
            new SlurmRoutes(
                new PublicCalls(caller, callMemory),
                request,
                parser,
                clock.instant().atZone(ZoneId.systemDefault()));
        send(
            routes.answer(
                path.group(1) + "/" + path.group(3),
                () -> new BodyReader(memory).readJson(request, callMemory)),
            parser,
            response);
      }
    } catch (StatusRuntimeException e) {
      fail(RestError.of(e.getStatus(), e.getTrailers()), "", request, parser, response);
    } catch (SyntaxException e) {
      fail(
          RestError.of(400, Code.INVALID_ARGUMENT, String.valueOf(e.getMessage())),
          e instanceof RefusalException refusal ? refusal.verdict() : "",
          request,
          parser,
          response);
    } catch (RestError e) {
      fail(e, "", request, parser, response);
    }
  }

  private static void fail(
      RestError error,
      String verdict,
      HttpServletRequest request,
      String parser,
      HttpServletResponse response)
      throws IOException {
    error.setStatusOf(response);
    String message = String.valueOf(error.getMessage()).replace("Allot-User", "X-SLURM-USER-NAME");
    String words =
        switch (response.getStatus()) {
          case 401 -> "Protocol authentication error";
          case 403 -> "Access/permission denied";
          case 404 -> request.getRequestURI().contains("/job/") ? "Invalid job id specified" : "";
          case 503, 504 -> RejectionWords.OUTAGE;
          default -> verdict.isEmpty() ? RejectionWords.ofRefusal(message) : verdict;
        };
    send(
        new JsonAnswer(new JsonRecord())
            .error(
                message,
                ERROR_NUMBERS.getOrDefault(words, -1),
                words.isEmpty() ? "Unspecified error" : words,
                request.getRequestURI()),
        parser,
        response);
  }

  private static void send(JsonAnswer answer, String parser, HttpServletResponse response)
      throws IOException {
    answer.write(
        parser,
        false,
        new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8)));
  }

  /** A name that is not the token's own asks to act for that user, which only a portal may. */
  private Channel caller(HttpServletRequest request) {
    String token = request.getHeader("X-SLURM-USER-TOKEN");
    String header = token == null ? request.getHeader("Authorization") : "Bearer " + token;
    if (header == null || header.isBlank()) {
      throw RestError.of(
          401,
          Code.UNAUTHENTICATED,
          "the request has no token; send the header X-SLURM-USER-TOKEN");
    }
    Channel bearer = with(channel, AUTHORIZATION, header);
    String user = request.getHeader("X-SLURM-USER-NAME");
    return user == null || user.isEmpty() || user.equals(identity(bearer))
        ? bearer
        : with(bearer, AuthInterceptor.USER, user);
  }

  private static Channel with(Channel channel, Metadata.Key<String> key, String value) {
    Metadata metadata = new Metadata();
    metadata.put(key, value);
    return ClientInterceptors.intercept(
        channel, MetadataUtils.newAttachHeadersInterceptor(metadata));
  }

  private static String identity(Channel caller) {
    return TokenServiceGrpc.newBlockingStub(caller)
        .withDeadlineAfter(PublicCalls.DEADLINE)
        .getIdentity(GetIdentityRequest.getDefaultInstance())
        .getName();
  }
}
