package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.util.JsonFormat;
import com.google.rpc.ErrorInfo;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.limits.ParsedSize;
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

/** Parses request bodies as strict JSON, and prints answers in protobuf's JSON form. */
final class Json {
  static final String MEDIA_TYPE = "application/json";
  static final int MAX_BODY_BYTES = 32 << 20;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_TOKENS = 2_000_000;

  /** Twice the longest script, so that one that is too long is refused as a script. */
  private static final int MAX_STRING = 8 << 20;

  /** What a token takes as a node of the tree, and then as a part of the message. */
  private static final int HEAP_PER_TOKEN = 128;

  private static final int TOKENS_AT_ONCE = 64;

  static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .maxStringLength(MAX_STRING)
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
  static JsonNode read(byte[] body, CallMemory callMemory) {
    try (tools.jackson.core.JsonParser parser = MAPPER.createParser(body)) {
      if (parser.nextToken() == null) {
        return MAPPER.createObjectNode();
      }
      weigh(body, callMemory);
      return MAPPER.readTree(parser);
    } catch (StreamConstraintsException e) {
      throw RestError.invalid(
          "body",
          "the JSON is past a limit: at most "
              + MAX_DEPTH
              + " levels deep, with "
              + MAX_TOKENS
              + " tokens and no huge text, name or number");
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

  private static void weigh(byte[] body, CallMemory callMemory) {
    if (body.length > ParsedSize.NEGLIGIBLE_BYTES) {
      try (tools.jackson.core.JsonParser parser = MAPPER.createParser(body)) {
        for (int tokens = 1; parser.nextToken() != null; tokens++) {
          if (tokens % TOKENS_AT_ONCE == 0) {
            callMemory.add(TOKENS_AT_ONCE * HEAP_PER_TOKEN);
          }
        }
      }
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
