package dev.allot.nodes.api;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.ListNodeEventsRequest;
import dev.allot.api.v1.ListNodeEventsResponse;
import dev.allot.api.v1.NodeEvent;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.HostList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the periods for which nodes were out of service. */
@Component
class NodeEvents {
  private final JdbcClient jdbc;

  NodeEvents(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  ListNodeEventsResponse list(ListNodeEventsRequest request) {
    int size = Pages.size(request.getPageSize());
    List<Map.Entry<Long, NodeEvent>> found =
        jdbc.sql(
                """
        SELECT * FROM node_event
        WHERE id < ? AND (? OR node = ANY (?::text[])) AND coalesce(end_millis >= ?, true) AND start_millis <= ?
        ORDER BY id DESC LIMIT ?
        """)
            .params(
                Pages.lastKey(request.getPageToken(), Long::parseLong).orElse(Long.MAX_VALUE),
                request.getNodes().isEmpty(),
                names(request.getNodes()),
                request.hasSince() ? Times.millis("since", request.getSince()) : 0,
                request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE,
                size + 1)
            .query((row, _) -> Map.entry(row.getLong("id"), event(row)))
            .list();
    Pages.Page<Map.Entry<Long, NodeEvent>> page =
        Pages.of(found, size, row -> row.getKey().toString());
    return ListNodeEventsResponse.newBuilder()
        .addAllEvents(page.items().stream().map(Map.Entry::getValue).toList())
        .setNextPageToken(page.nextToken())
        .build();
  }

  private static String[] names(String hostList) {
    try {
      return HostList.expand(hostList).stream()
          .map(name -> Names.name("nodes", name))
          .toArray(String[]::new);
    } catch (SyntaxException e) {
      throw ApiErrors.invalid("nodes", String.valueOf(e.getMessage()));
    }
  }

  private static NodeEvent event(ResultSet row) throws SQLException {
    NodeEvent.Builder event =
        NodeEvent.newBuilder()
            .setNode(row.getString("node"))
            .setState(row.getString("state"))
            .setReason(row.getString("reason"))
            .setUser(row.getString("user_name"))
            .setStartTime(Timestamps.fromMillis(row.getLong("start_millis")));
    Optional.ofNullable(row.getObject("end_millis", Long.class))
        .map(Timestamps::fromMillis)
        .ifPresent(event::setEndTime);
    return event.build();
  }
}
