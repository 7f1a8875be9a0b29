package dev.allot.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TYPE_GROUP")
  void everyTypeOfFieldIsPrintedAloneInAListAndInAMap(FieldDescriptorProto.Type type)
      throws Exception {
    FieldDescriptorProto.Builder field = FieldDescriptorProto.newBuilder().setType(type);
    if (type == FieldDescriptorProto.Type.TYPE_MESSAGE
        || type == FieldDescriptorProto.Type.TYPE_ENUM) {
      field.setTypeName(type == FieldDescriptorProto.Type.TYPE_ENUM ? "Colour" : "Outer");
    }
    boolean mayBeKey = !type.name().matches("TYPE_(FLOAT|DOUBLE|BYTES|MESSAGE|ENUM)");
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder().setName("test.proto").setSyntax("proto3");
    file.addEnumTypeBuilder().setName("Colour").addValueBuilder().setName("RED").setNumber(0);
    DescriptorProto.Builder inner = file.addMessageTypeBuilder().setName("Inner");
    inner
        .addField(field.clone().setName("one").setNumber(1))
        .addField(
            field
                .clone()
                .setName("many")
                .setNumber(2)
                .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED));
    inner
        .addFieldBuilder()
        .setName("map")
        .setNumber(3)
        .setTypeName("MapEntry")
        .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    inner
        .addNestedTypeBuilder()
        .setName("MapEntry")
        .addField(
            (mayBeKey
                    ? field.clone()
                    : FieldDescriptorProto.newBuilder()
                        .setType(FieldDescriptorProto.Type.TYPE_STRING))
                .setName("key")
                .setNumber(1))
        .addField(field.clone().setName("value").setNumber(2))
        .getOptionsBuilder()
        .setMapEntry(true);
    DescriptorProto.Builder outer = file.addMessageTypeBuilder().setName("Outer");
    outer.addFieldBuilder().setName("inner").setNumber(1).setTypeName("Inner");
    outer
        .addFieldBuilder()
        .setName("after")
        .setNumber(2)
        .setType(FieldDescriptorProto.Type.TYPE_STRING);
    Descriptor descriptor =
        FileDescriptor.buildFrom(file.build(), new FileDescriptor[0])
            .findMessageTypeByName("Outer");
    Random random = new Random(1);

    for (int round = 0; round < 100; round++) {
      Message message = filled(DynamicMessage.newBuilder(descriptor), random, 4);
      assertThat(Json.MAPPER.readTree(JsonPrinter.print(message)))
          .isEqualTo(Json.MAPPER.readTree(Json.PRINTER.print(message)));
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
