<template>
  <el-container>
    <el-header>
      <nav>
        <router-link to="/">Branchenbuch Erlenau</router-link>
        <router-link to="/betriebe">Betriebe</router-link>
        <router-link to="/termine">Termine</router-link>
        <router-link to="/ueber-uns">Über uns</router-link>
      </nav>
    </el-header>
    <el-main><router-view :key="$route.path" /></el-main>
    <el-footer>
      <router-link to="/impressum">Impressum</router-link> · <router-link to="/datenschutz">Datenschutz</router-link>
    </el-footer>
  </el-container>
</template>

<style>
body { font-family: sans-serif; max-width: 60rem; margin: auto; }
nav { display: flex; gap: 2rem; line-height: 60px; }
</style>
