package dev.allot.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request to the cluster, moving on to another replica if one does not answer. It uses
 * HttpURLConnection, which starts far sooner than the JDK's HttpClient.
 */
final class HttpTransport {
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
  private final Trust trust;

  /** How many times a replica has failed. The count chooses the replica for the next request. */
  private final AtomicInteger failures;

  HttpTransport(Credentials credentials, Trust trust) {
    this(credentials, trust, new AtomicInteger());
  }

  private HttpTransport(Credentials credentials, Trust trust, AtomicInteger failures) {
    this.credentials = credentials;
    this.trust = trust;
    this.failures = failures;
  }

  HttpTransport withToken(String token) {
    return new HttpTransport(credentials.withToken(token), trust, failures);
  }

  /** The credentials for the next request, with the address of just one replica. */
  Pass pass() {
    return pass(failures.get());
  }

  private Pass pass(int turn) {
    Pass pass = credentials.current();
    List<String> urls = Credentials.urls(pass.getUrl());
    return urls.size() == 1
        ? pass
        : pass.toBuilder().setUrl(urls.get(Math.floorMod(turn, urls.size()))).build();
  }

  /** The user whom the token names. Its signature is not checked here. */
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
      throw credentials.notAToken();
    }
    throw credentials.notAToken();
  }

  /** After an outage, tries the other replicas unless the request might then be acted on twice. */
  <T extends Message> T call(String verb, String target, @Nullable Message request, T prototype) {
    int addresses = Credentials.urls(credentials.current().getUrl()).size();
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
            throw new ClientException(
                "the answer from " + pass().getUrl() + " is not Allot's; check ALLOT_URL");
          }
        });
  }

  /** Reads an answer as it arrives. One that may be silent for long has no time limit. */
  <T> T stream(String target, boolean mayBeSilent, BodyReader<T> reader) {
    return exchange(
        "GET", target, null, mayBeSilent ? 0 : ANSWER_MILLIS, (_, body) -> reader.read(body));
  }

  /** Writes the fields that are set as a URL's query. */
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

  /** Builds the query for a list of jobs without reflection, which would slow squeue. */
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
    add.accept("earlierAttempts", request.getEarlierAttempts() ? List.of(true) : List.of());
    return query.toString();
  }

  private static Instant instant(Timestamp time) {
    return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Escapes a name so that it is exactly one segment of a path. */
  static String segment(String name) {
    if (name.isEmpty() || name.matches("\\.\\.?") || name.contains("/") || name.contains("\\")) {
      throw new SyntaxException(SyntaxException.quote(name) + " is not a name");
    }
    return escape(name);
  }

  private <T> T exchange(
      String verb,
      String target,
      @Nullable Message request,
      int readMillis,
      TypedReader<T> reader) {
    // Of several threads that find one replica down, only the first moves on to the next.
    int turn = failures.get();
    Pass pass = pass(turn);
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
          failures.compareAndSet(turn, turn + 1);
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
      throw new ClientException("the host of " + base + " is unknown; check ALLOT_URL");
    } catch (IOException e) {
      if (!sent && e instanceof SSLException failure) {
        Optional<String> refusal = Trust.refusal(base, failure);
        if (refusal.isPresent()) {
          throw new ClientException(refusal.get());
        }
      }
      failures.compareAndSet(turn, turn + 1);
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
      trust.applyTo(connection, pass.getAuthorities());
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

  private ClientException refusal(String base, HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    try (InputStream body = connection.getErrorStream()) {
      String text = body == null ? "" : new String(body.readNBytes(MAX_ERROR_BYTES), UTF_8);
      // Tomcat's words.
      if (status == 400 && text.contains("host and port requires TLS")) {
        return new ClientException(base + " serves only TLS; begin ALLOT_URL with https:");
      }
      JsonObject error = error(text);
      if (error.get("message") instanceof JsonPrimitive message) {
        ApiException refusal =
            ApiException.answered(
                status,
                field(error),
                connection.getHeaderFieldLong("Retry-After", 0),
                message.getAsString());
        return status == 401 ? credentials.withRenewalAdvice(refusal) : refusal;
      }
    }
    // A stranger's 404 must not pass for "no such job", but a proxy's 503 is an outage.
    ApiException foreign =
        ApiException.answered(
            status,
            "",
            0,
            base
                + (status < 0 ? " answered with no HTTP" : " answered with HTTP status " + status)
                + " and no message of Allot's; check ALLOT_URL");
    return foreign.isOutage() ? foreign : new ClientException(foreign.getMessage());
  }

  /** The google.rpc.Status in an answer's body. It is empty if the body is not Allot's. */
  private static JsonObject error(String body) {
    try {
      return JsonParser.parseString(body) instanceof JsonObject root
              && root.get("error") instanceof JsonObject error
          ? error
          : new JsonObject();
    } catch (JsonParseException e) {
      return new JsonObject();
    }
  }

  private static String field(JsonObject error) {
    return first(first(error, "details"), "fieldViolations").get("field")
            instanceof JsonPrimitive field
        ? field.getAsString()
        : "";
  }

  private static JsonObject first(JsonObject parent, String list) {
    return parent.get(list) instanceof JsonArray items
            && !items.isEmpty()
            && items.get(0) instanceof JsonObject first
        ? first
        : new JsonObject();
  }
}
