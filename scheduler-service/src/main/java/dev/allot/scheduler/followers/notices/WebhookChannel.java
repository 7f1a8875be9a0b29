package dev.allot.scheduler.followers.notices;

import com.google.common.hash.Hashing;
import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.JobEvent;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;

/** Posts changes to the site's address, as {"events": [...]}. Redirects are not followed. */
final class WebhookChannel implements NoticeChannel {
  private static final Duration LONGEST_ANSWER = Duration.ofSeconds(30);

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(LONGEST_ANSWER)
          .build();
  private final URI address;
  private final String secret;

  WebhookChannel(URI address, String secret) {
    this.address = address;
    this.secret = secret;
  }

  @Override
  public void deliver(List<JobEvent> events) throws IOException, InterruptedException {
    StringJoiner body = new StringJoiner(",", "{\"events\":[", "]}");
    for (JobEvent event : events) {
      body.add(JsonFormat.printer().omittingInsignificantWhitespace().print(event));
    }
    byte[] bytes = body.toString().getBytes(StandardCharsets.UTF_8);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address)
            .timeout(LONGEST_ANSWER)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(bytes));
    if (!secret.isEmpty()) {
      request.header(
          "Allot-Signature",
          "sha256=" + Hashing.hmacSha256(secret.getBytes(StandardCharsets.UTF_8)).hashBytes(bytes));
    }
    HttpResponse<InputStream> answer =
        http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    answer.body().close();
    if (answer.statusCode() / 100 != 2) {
      throw new IOException("it answered " + answer.statusCode());
    }
  }
}
