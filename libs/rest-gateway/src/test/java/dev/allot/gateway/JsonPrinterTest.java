package dev.allot.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonPrinterTest {
  @Test
  void everyAnswerOfTheApiReadsAsProtobufsOwnPrinterWritesIt() throws Exception {
    Random random = new Random(1);
    List<Route> routes = ApiCatalog.load().routes();
    assertThat(routes).hasSizeGreaterThan(50);
    for (Route route : routes) {
      Message empty = route.call().parseResponse(InputStream.nullInputStream());
      for (int round = 0; round < 20; round++) {
        Message message = filled(empty.newBuilderForType(), random, 4);
        assertThat(Json.MAPPER.readTree(JsonPrinter.print(message)))
            .as(route.template())
            .isEqualTo(Json.MAPPER.readTree(Json.PRINTER.print(message)));
      }
    }
  }

  private static Message filled(Message.Builder builder, Random random, int depth) {
    String type = builder.getDescriptorForType().getFullName();
    if (type.equals("google.protobuf.Timestamp")) {
      return Timestamps.fromMicros(random.nextLong(1L << 40) * (random.nextBoolean() ? 1 : 1000));
    }
    if (type.equals("google.protobuf.Duration")) {
      return Durations.fromMillis(random.nextInt());
    }
    for (FieldDescriptor field :
        type.startsWith("google.protobuf.") || depth == 0
            ? List.<FieldDescriptor>of()
            : builder.getDescriptorForType().getFields()) {
      assertThat(field.getType().name())
          .as(field.getFullName())
          .doesNotStartWith("UINT")
          .doesNotStartWith("FIXED");
      for (int count = random.nextInt(field.isRepeated() && !field.isMapField() ? 3 : 2);
          count > 0;
          count--) {
        Object value =
            switch (field.getJavaType()) {
              case STRING -> "<\"é\\\n" + random.nextInt();
              case INT -> random.nextInt();
              case LONG -> random.nextLong();
              case FLOAT -> random.nextFloat();
              case DOUBLE ->
                  random.nextBoolean() ? random.nextGaussian() : Double.POSITIVE_INFINITY;
              case BOOLEAN -> random.nextBoolean();
              case BYTE_STRING -> ByteString.copyFromUtf8("?>" + random.nextInt());
              case ENUM ->
                  field.getEnumType().findValueByNumberCreatingIfUnknown(random.nextInt(9));
              case MESSAGE -> filled(builder.newBuilderForField(field), random, depth - 1);
            };
        if (field.isRepeated()) {
          builder.addRepeatedField(field, value);
        } else {
          builder.setField(field, value);
        }
      }
    }
    return builder.build();
  }
}
