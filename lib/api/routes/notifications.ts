import * as ops from "../../service/operations/index.ts";
import { type Route, route } from "../router.ts";

const NOTIFICATIONS = "/v1/sites/{site}/notifications";

export const NOTIFICATION_ROUTES: Route[] = [
  route(`GET ${NOTIFICATIONS}`, ops.listNotifications),
  route(`POST ${NOTIFICATIONS}/test`, ops.testNotifications, { status: 202 }),
  route(`GET ${NOTIFICATIONS}/{id}`, ops.getNotification),
  route(`POST ${NOTIFICATIONS}/{id}/retry`, ops.retryNotification, { status: 202 }),
];
