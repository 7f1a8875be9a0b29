-- The periods for which nodes were out of service. A trigger writes them, so none can be missed.
CREATE TABLE node_event (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  node text NOT NULL,
  state text NOT NULL,
  reason text NOT NULL,
  user_name text NOT NULL,
  start_millis bigint NOT NULL,
  end_millis bigint
);
CREATE UNIQUE INDEX node_event_open ON node_event (node) WHERE end_millis IS NULL;
CREATE INDEX node_event_by_node ON node_event (node, id);

CREATE FUNCTION outage(one node, OUT state text, OUT reason text, OUT user_name text) LANGUAGE sql IMMUTABLE
AS $$
  SELECT CASE WHEN one.verdict <> 'NONE' OR one.drain_down THEN 'DOWN'
      WHEN one.drain_reboot THEN 'REBOOT' WHEN one.drain_reason IS NOT NULL THEN 'DRAIN' END,
    coalesce(one.drain_reason, 'Not responding'), coalesce(one.drain_user, '')
$$;

CREATE FUNCTION note_node_event() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  millis bigint := extract(epoch FROM clock_timestamp()) * 1000;
BEGIN
  IF outage(OLD) IS DISTINCT FROM outage(NEW) THEN
    UPDATE node_event SET end_millis = millis WHERE node = OLD.name AND end_millis IS NULL;
    INSERT INTO node_event (node, state, reason, user_name, start_millis)
    SELECT NEW.name, *, millis FROM outage(NEW) WHERE state IS NOT NULL;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER events AFTER INSERT OR UPDATE OR DELETE ON node FOR EACH ROW EXECUTE FUNCTION note_node_event();

INSERT INTO node_event (node, state, reason, user_name, start_millis)
SELECT name, state, reason, user_name, coalesce(drain_millis, extract(epoch FROM now()) * 1000)
FROM node, outage(node) WHERE state IS NOT NULL;
