package dev.allot.scheduler.api.accounts;

import dev.allot.api.v1.CreateRefundRequest;
import dev.allot.api.v1.ListChargesRequest;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Adds the job ids of an array's tasks to a request about the array, because the ledger knows each
 * task only by its own id.
 */
@Component
class ArrayTaskIds {
  private final JdbcClient jdbc;

  ArrayTaskIds(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  Object addedTo(Object request) {
    return switch (request) {
      case ListChargesRequest charges ->
          charges.toBuilder().clearTaskIds().addAllTaskIds(of(charges.getJobId())).build();
      case CreateRefundRequest refund ->
          refund.toBuilder()
              .clearTaskIds()
              .addAllTaskIds(of(refund.getRefund().getJobId()))
              .build();
      default -> request;
    };
  }

  private List<Long> of(long array) {
    return jdbc.sql("SELECT id FROM jobs WHERE array_id = ?")
        .param(array)
        .query((row, _) -> row.getLong(1))
        .list();
  }
}
