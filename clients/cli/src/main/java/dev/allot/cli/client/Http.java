package dev.allot.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Pass;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.slurm.SyntaxException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Single requests to the cluster. HttpURLConnection starts far sooner than HttpClient. */
final class Http {
  /** JSON needs reflection on every message, which takes longer than all the rest of a command. */
  private static final String PROTOBUF = "application/x-protobuf";

  private static final int CONNECT_MILLIS = 4000;

  /** Longer than the server's own deadline, and than the pause between a watch's keep-alives. */
  private static final int ANSWER_MILLIS = 70_000;

  /** After this, a replica that has others beside it is taken to be frozen. */
  private static final int REPLICA_MILLIS = 15_000;

  private static final int MAX_ERROR_BYTES = 1 << 16;
  private static final int MAX_ANSWER_BYTES = 64 << 20;

  static {
    // The JDK would otherwise send a POST again by itself, a signal included.
    System.setProperty("sun.net.http.retryPost", "false");
  }

  /** Reads the body of a good answer. */
  interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  private interface TypedReader<T> {
    T read(@Nullable String contentType, InputStream body) throws IOException;
  }

  private final Credentials credentials;
  private final String authorityFile;

  Http(Map<String, String> environment) {
    credentials = new Credentials(environment);
    authorityFile = environment.getOrDefault("ALLOT_CA_FILE", "");
  }

  String host() {
    return URI.create(credentials.current().getUrl()).getHost();
  }

  /** Whom the token names. Only the cluster checks its signature. */
  String subject() {
    String[] parts = credentials.current().getToken().split("\\.", -1);
    try {
      if (parts.length == 3
          && JsonParser.parseString(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8))
              instanceof JsonObject claims
          && claims.get("sub") instanceof JsonPrimitive subject) {
        // Only the cluster knows what Unix name an identity provider's token maps to.
        return claims.get("iss") instanceof JsonPrimitive issuer
                && !issuer.getAsString().equals("allot")
            ? call("GET", "/v1/identity", null, Identity.getDefaultInstance()).getName()
            : subject.getAsString();
      }
    } catch (IllegalArgumentException | JsonParseException e) {
      throw Credentials.notAToken();
    }
    throw Credentials.notAToken();
  }

  /** Goes on to the next address, if there is one and that can do no harm. */
  <T extends Message> T call(String verb, String target, @Nullable Message request, T prototype) {
    credentials.current();
    int addresses = credentials.addresses();
    boolean repeatable = verb.equals("GET") || request instanceof SubmitJobRequest;
    for (int left = addresses - 1; ; left--) {
      try {
        return callOne(
            verb,
            target,
            request,
            prototype,
            repeatable && addresses > 1 ? REPLICA_MILLIS : ANSWER_MILLIS);
      } catch (ApiException e) {
        if (left == 0 || !e.isOutage() || (e.maybeDone() && !verb.equals("GET"))) {
          throw e;
        }
      }
    }
  }

  @SuppressWarnings("unchecked") // A message's builder builds the message's own type.
  private <T extends Message> T callOne(
      String verb, String target, @Nullable Message request, T prototype, int readMillis) {
    return exchange(
        verb,
        target,
        request,
        readMillis,
        (type, body) -> {
          byte[] bytes = body.readNBytes(MAX_ANSWER_BYTES);
          try {
            if (!PROTOBUF.equals(type)) {
              throw new InvalidProtocolBufferException("It is " + type);
            }
            return (T) prototype.getParserForType().parseFrom(bytes);
          } catch (InvalidProtocolBufferException e) {
            throw new CommandException(
                "the answer from "
                    + credentials.current().getUrl()
                    + " is not Allot's; check ALLOT_URL");
          }
        });
  }

  /** A stream that may be silent has no time limit. */
  <T> T stream(String target, boolean mayBeSilent, BodyReader<T> reader) {
    return exchange(
        "GET", target, null, mayBeSilent ? 0 : ANSWER_MILLIS, (_, body) -> reader.read(body));
  }

  /** The fields that are set, as a query. */
  static String query(Message request) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (Map.Entry<FieldDescriptor, Object> field : request.getAllFields().entrySet()) {
      for (Object value :
          field.getValue() instanceof List<?> values ? values : List.of(field.getValue())) {
        query.add(
            field.getKey().getJsonName()
                + "="
                + escape(
                    value instanceof Timestamp time
                        ? Timestamps.toString(time)
                        : value.toString()));
      }
    }
    return query.toString();
  }

  /** The same without reflection, for the request that is made most. */
  static String query(ListJobsRequest request) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    BiConsumer<String, List<?>> add =
        (name, values) -> values.forEach(value -> query.add(name + "=" + escape(value.toString())));
    add.accept("pageSize", request.getPageSize() == 0 ? List.of() : List.of(request.getPageSize()));
    add.accept(
        "pageToken",
        request.getPageToken().isEmpty() ? List.of() : List.of(request.getPageToken()));
    add.accept("ids", request.getIdsList());
    add.accept("states", request.getStatesList());
    add.accept("owners", request.getOwnersList());
    add.accept("accounts", request.getAccountsList());
    add.accept("partitions", request.getPartitionsList());
    add.accept("names", request.getNamesList());
    add.accept("since", request.hasSince() ? List.of(instant(request.getSince())) : List.of());
    add.accept("until", request.hasUntil() ? List.of(instant(request.getUntil())) : List.of());
    add.accept("newestFirst", request.getNewestFirst() ? List.of(true) : List.of());
    add.accept("view", request.getViewValue() == 0 ? List.of() : List.of(request.getViewValue()));
    add.accept("qos", request.getQosList());
    add.accept("reservations", request.getReservationsList());
    return query.toString();
  }

  private static Instant instant(Timestamp time) {
    return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** A name as one step of a path. */
  static String step(String name) {
    if (name.isEmpty() || name.matches("\\.\\.?") || name.contains("/") || name.contains("\\")) {
      throw new CommandException(
          CommandException.BAD_USAGE, SyntaxException.quote(name) + " is not a name");
    }
    return escape(name);
  }

  private <T> T exchange(
      String verb,
      String target,
      @Nullable Message request,
      int readMillis,
      TypedReader<T> reader) {
    Pass pass = credentials.current();
    String base = pass.getUrl();
    boolean sent = false;
    try {
      HttpURLConnection connection = open(pass, verb, target, readMillis);
      connection.setDoOutput(request != null);
      connection.connect();
      sent = true;
      if (request != null) {
        try (OutputStream body = connection.getOutputStream()) {
          body.write(request.toByteArray());
        }
      }
      if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        if (connection.getResponseCode() >= HttpURLConnection.HTTP_BAD_GATEWAY) {
          credentials.moveOn();
        }
        throw refusal(base, connection);
      }
      try (InputStream body = connection.getInputStream()) {
        byte[] whole = connection.getContentLength() < 0 ? null : body.readNBytes(MAX_ANSWER_BYTES);
        // HttpURLConnection lets a body that is shorter than announced pass for whole.
        if (whole != null && whole.length < connection.getContentLength()) {
          throw new EOFException("the answer was cut short");
        }
        return reader.read(
            connection.getContentType(), whole == null ? body : new ByteArrayInputStream(whole));
      }
    } catch (UnknownHostException e) {
      throw new CommandException("the host of " + base + " is unknown; check ALLOT_URL");
    } catch (IOException e) {
      if (!sent && e instanceof SSLException failure) {
        Optional<String> refusal = Https.refusal(base, failure);
        if (refusal.isPresent()) {
          throw new CommandException(refusal.get());
        }
      }
      credentials.moveOn();
      throw ApiException.unanswered(
          sent,
          sent
              ? "lost the connection to " + base + " (" + e.getMessage() + ")"
              : "cannot reach "
                  + base
                  + " ("
                  + e.getMessage()
                  + "); check that the cluster runs and that ALLOT_URL is right");
    }
  }

  private HttpURLConnection open(Pass pass, String verb, String target, int readMillis)
      throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(pass.getUrl() + target).toURL().openConnection();
    if (connection.getURL().getProtocol().equals("https")) {
      Https.trust(connection, authorityFile, pass.getAuthorities());
    }
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(readMillis);
    connection.setRequestProperty("Authorization", "Bearer " + pass.getToken());
    connection.setRequestProperty("Content-Type", PROTOBUF);
    connection.setRequestProperty("Accept", PROTOBUF);
    if (verb.equals("PATCH")) {
      connection.setRequestMethod("POST");
      connection.setRequestProperty("X-HTTP-Method-Override", verb);
    } else {
      connection.setRequestMethod(verb);
    }
    return connection;
  }

  private static CommandException refusal(String base, HttpURLConnection connection)
      throws IOException {
    int status = connection.getResponseCode();
    try (InputStream body = connection.getErrorStream()) {
      String text = body == null ? "" : new String(body.readNBytes(MAX_ERROR_BYTES), UTF_8);
      // Tomcat's words.
      if (status == 400 && text.contains("host and port requires TLS")) {
        return new CommandException(base + " serves only TLS; begin ALLOT_URL with https:");
      }
      Optional<String> message = errorMessage(text);
      if (message.isPresent()) {
        ApiException refusal =
            ApiException.answered(status, message.get())
                .retryAfter(connection.getHeaderFieldLong("Retry-After", 0));
        return status == 401
            ? refusal.with("For a new ALLOT_TOKEN, " + Credentials.HOW_TO_CONNECT + ".")
            : refusal;
      }
    }
    // A stranger's 404 must not pass for "no such job", but a proxy's 503 is an outage.
    ApiException foreign =
        ApiException.answered(
            status,
            base
                + (status < 0 ? " answered with no HTTP" : " answered with HTTP status " + status)
                + " and no message of Allot's; check ALLOT_URL");
    return foreign.isOutage() ? foreign : new CommandException(foreign.getMessage());
  }

  private static Optional<String> errorMessage(String body) {
    try {
      return JsonParser.parseString(body) instanceof JsonObject root
              && root.get("error") instanceof JsonObject error
              && error.get("message") instanceof JsonPrimitive message
          ? Optional.of(message.getAsString())
          : Optional.empty();
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }
}
