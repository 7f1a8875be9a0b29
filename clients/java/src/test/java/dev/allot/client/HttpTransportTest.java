package dev.allot.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Timestamp;
import dev.allot.api.v1.ListJobsRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpTransportTest {
  @Test
  void theQueryOfAListOfJobsHasEveryFieldOfItsRequest() {
    for (FieldDescriptor field : ListJobsRequest.getDescriptor().getFields()) {
      Object value =
          switch (field.getJavaType()) {
            case INT -> 1;
            case BOOLEAN -> true;
            case ENUM -> field.getEnumType().findValueByNumber(1);
            case MESSAGE -> Timestamp.getDefaultInstance();
            default -> "a";
          };
      ListJobsRequest request =
          ListJobsRequest.newBuilder()
              .setField(field, field.isRepeated() ? List.of(value) : value)
              .build();
      assertThat(HttpTransport.query(request)).startsWith("?" + field.getJsonName() + "=");
    }
  }
}
