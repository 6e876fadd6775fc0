/** Problems in Chinese, by code. A function keeps the server's detail, where that names a limit or a value. */
export const chineseProblems: Record<string, string | ((detail: string) => string)> = {
  offline: "无法连接到服务器，请检查网络后重试。",
  bad_gateway: "服务器暂时无法响应，请稍后重试。",
  internal: "服务器出错，原因已写入日志。",
  forbidden: "你没有执行此操作的权限。",
  invalid_request: (detail) => `请求有误：${detail}`,
};
