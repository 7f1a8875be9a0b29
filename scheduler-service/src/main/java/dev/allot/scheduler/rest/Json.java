package dev.allot.scheduler.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.util.JsonFormat;
import com.google.rpc.ErrorInfo;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Strict JSON in, protobuf's JSON out. */
final class Json {
  static final String MEDIA_TYPE = "application/json";
  static final int MAX_BODY_BYTES = 32 << 20;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_TOKENS = 2_000_000;

  static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .maxStringLength(MAX_BODY_BYTES)
                          .build())
                  .build())
          .build();

  static final JsonFormat.Printer PRINTER =
      JsonFormat.printer()
          .alwaysPrintFieldsWithNoPresence()
          .usingTypeRegistry(
              JsonFormat.TypeRegistry.newBuilder().add(ErrorInfo.getDescriptor()).build());

  private Json() {}

  /** Reads one value. An empty body is an empty object. */
  static JsonNode read(byte[] body) {
    try (tools.jackson.core.JsonParser parser = MAPPER.createParser(body)) {
      if (parser.nextToken() == null) {
        return MAPPER.createObjectNode();
      }
      return MAPPER.readTree(parser);
    } catch (StreamConstraintsException e) {
      throw RestError.invalid(
          "body",
          "the JSON is past a limit: at most "
              + MAX_DEPTH
              + " levels deep, with "
              + MAX_TOKENS
              + " tokens and no huge name or number");
    } catch (JacksonException e) {
      TokenStreamLocation at = e.getLocation();
      String place =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      // What follows the cause speaks of the parser's own classes and settings.
      String cause =
          e.getOriginalMessage()
              .split(
                  " \\(start marker| \\(for |\\(`|: enable `| \\(not recognized| \\(bound as", 2)[
              0];
      throw RestError.invalid("body", "malformed JSON" + place + ": " + cause);
    }
  }

  static void send(HttpServletResponse response, String json) throws IOException {
    send(response, (json + "\n").getBytes(UTF_8));
  }

  static void send(HttpServletResponse response, byte[] bytes) throws IOException {
    response.setContentType(MEDIA_TYPE);
    response.setContentLength(bytes.length);
    response.getOutputStream().write(bytes);
  }
}
