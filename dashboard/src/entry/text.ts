import { messages } from "@/i18n/language";

export const useEntryText = messages(
  {
    signIn: "Sign in",
    signInTitle: "Sign in to Hoptrail",
    email: "E-mail",
    password: "Password",
    forgot: "Forgot your password?",
    rescued: "I was given a password",
    setupTitle: "Welcome to Hoptrail",
    setupHint: "Create the owner’s account. Your first short link is a minute away.",
    noToken:
      "This install has no owner yet. Open the set-up link that Hoptrail printed when it started. It looks like:",
    name: "Your name",
    passwordHint: "At least 8 characters.",
    workspace: "Workspace",
    workspaceHint: "Your company or team. You can rename it later.",
    create: "Create account",
  },
  {
    signIn: "登录",
    signInTitle: "登录 Hoptrail",
    email: "邮箱",
    password: "密码",
    forgot: "忘记密码？",
    rescued: "我有一个临时密码",
    setupTitle: "欢迎使用 Hoptrail",
    setupHint: "先创建所有者账户，一分钟后即可拥有第一个短链接。",
    noToken: "此实例还没有所有者。请打开 Hoptrail 启动时输出的初始化链接，形如：",
    name: "你的姓名",
    passwordHint: "至少 8 个字符。",
    workspace: "工作区",
    workspaceHint: "你的公司或团队名称，之后可以修改。",
    create: "创建账户",
  },
);
